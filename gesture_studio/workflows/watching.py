"""Fetching a video's frames in the background."""

from collections.abc import Callable
from pathlib import Path
from threading import Condition, Thread

from gesture_studio.domain.errors import UserError
from gesture_studio.media.decoding import opened
from gesture_studio.media.pictures import Film, Picture


class Projector:
    """Only the latest wish is served, so a slow video drops frames and never falls behind the sound."""

    def __init__(self, path: Path, shown: Callable[[Picture], None], failed: Callable[[str], None]) -> None:
        """`shown` and `failed` are called from another thread."""
        self._wish: tuple[float, int, int] | None = None
        self._wished = Condition()
        self._closed = False
        self._thread = Thread(target=self._serve, args=(path, shown, failed), daemon=True)
        self._thread.start()

    def show(self, seconds: float, width: int, height: int) -> None:
        with self._wished:
            self._wish = seconds, width, height
            self._wished.notify()

    def close(self) -> None:
        with self._wished:
            self._closed = True
            self._wished.notify()
        self._thread.join(1)

    def _serve(self, path: Path, shown: Callable[[Picture], None], failed: Callable[[str], None]) -> None:
        try:
            with opened(path) as container:
                film = Film(container, path)
                while wish := self._next_wish():
                    shown(film.picture(*wish))
        except UserError as error:
            failed(str(error))

    def _next_wish(self) -> tuple[float, int, int] | None:
        with self._wished:
            self._wished.wait_for(lambda: self._wish or self._closed)
            wish, self._wish = self._wish, None
        return None if self._closed else wish
