"""The log of unexpected exceptions."""

import platform
import traceback
from contextlib import suppress
from datetime import UTC, datetime

from gesture_studio.files import user_folder


def log_crash(error: BaseException) -> str:
    """Append an exception to the log, and say so in a message for the user.

    An exception's own text can quote a key or a confidential script, so the log has only its kind and its stack.
    """
    lines = [f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, Python {platform.python_version()}, {platform.platform()}\n"]
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in seen:
        seen.append(cause)
        lines += [f"{type(cause).__module__}.{type(cause).__qualname__}\n", *traceback.format_tb(cause.__traceback__)]
        cause = cause.__cause__ or cause.__context__
    path = user_folder("log") / "errors.log"
    where = ""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as log:
            log.writelines([*lines, "\n"])
        where = f" The details are in {path}."
    return f"Something unexpected went wrong ({type(error).__name__}). What was saved before it is safe.{where}"
