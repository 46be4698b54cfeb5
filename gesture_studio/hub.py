"""Downloads from the Hugging Face Hub."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from gesture_studio.domain.errors import Cancelled, UserError


def download(
    what: str,
    repository: str,
    names: Sequence[str],
    progress: Callable[[int, int], None],
    folder: Path | None = None,
    *,
    force: bool = False,
) -> list[Path]:
    """Fetch files into a folder, or else the hub's cache. `progress` is told of bytes, and may raise `Cancelled`."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(int(self.n), int(self.total or self.n))

    try:
        return [
            Path(hf_hub_download(repository, name, local_dir=folder, force_download=force, tqdm_class=Bar))
            for name in names
        ]
    except Cancelled:
        raise
    except RemoteEntryNotFoundError as error:
        raise UserError(f"Cannot download {what}: {repository} does not have it. Check the name.") from error
    # The hub raises its own errors, the system's, and those of whichever HTTP library this version of it uses.
    except Exception as error:
        raise UserError(f"Cannot download {what}: {str(error).partition(chr(10))[0].rstrip('.')}.") from error
