"""The user's own settings, which no project can change."""

from typing import Literal, Self

from pydantic import ValidationError

from gesture_studio.domain.record import Value
from gesture_studio.files import user_folder, write_whole


class Settings(Value):
    """A group of settings, kept in a file that is named after the subclass."""

    @classmethod
    def load(cls) -> Self:
        try:
            return cls.model_validate_json((user_folder("config") / cls._file_name()).read_bytes())
        except (OSError, ValidationError):
            return cls()

    def save(self) -> None:
        write_whole(user_folder("config") / self._file_name(), self.model_dump_json(indent=2).encode())

    @classmethod
    def _file_name(cls) -> str:
        return f"{cls.__name__.lower()}.json"


class Preferences(Settings):
    name: str = ""
    """Goes on the user's judgements and annotations."""
    theme: Literal["system", "light", "dark"] = "system"
    recent: tuple[str, ...] = ()
