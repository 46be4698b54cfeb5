"""BML requests. Realizers disagree on how one is written, so there is a module for each dialect."""

from gesture_studio.domain.character import Dialect
from gesture_studio.domain.schedule import Schedule
from gesture_studio.formats.bml import greta, smartbody, standard

_WRITERS = {"smartbody": smartbody.request, "bml": standard.request, "greta": greta.request}


def request(dialect: Dialect, schedule: Schedule, ref: str) -> str:
    """One utterance, with no XML declaration. `ref` is the name that its files share."""
    return _WRITERS[dialect](schedule, ref)


def as_file(xml: str) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}'.encode()
