"""A voice, and what it says."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Voice(NamedTuple):
    id: str
    """What `Speaker.voice` holds."""
    name: str
    language: str

    @property
    def english(self) -> bool:
        return self.language.lower().startswith("en")


class Spoken(NamedTuple):
    samples: "NDArray[np.int16]"
    rate: int
    english: bool
    """Only English can be aligned."""
