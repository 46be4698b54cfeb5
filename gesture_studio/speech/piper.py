"""Piper's natural voices. The package is an optional extra, and each voice is downloaded by name."""

import importlib.util
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from gesture_studio import hub
from gesture_studio.domain.errors import UserError
from gesture_studio.files import user_folder
from gesture_studio.speech.voice import Spoken, Voice

PREFIX = "piper:"
SUGGESTED = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
NOT_INSTALLED = "Piper is not installed. Add it with: uv sync --extra piper"
_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>x_low|low|medium|high)")
_WORDS_PER_MINUTE = 160
"""The rate at which eSpeak keeps pace with a Piper voice that is left alone."""


def installed() -> bool:
    return importlib.util.find_spec("piper") is not None


def voices() -> list[Voice]:
    names = (_NAME.fullmatch(path.stem) for path in sorted(_folder().rglob("*.onnx")) if installed())
    return [Voice(PREFIX + n[0], f"{n['speaker'].title()} (Piper, {n['quality']})", n["locale"]) for n in names if n]


def voice_named(voice_id: str) -> Voice:
    if not installed():
        raise UserError(NOT_INSTALLED)
    if found := next((voice for voice in voices() if voice.id == voice_id), None):
        return found
    name = voice_id.removeprefix(PREFIX)
    raise UserError(f"The Piper voice {name} is not on this computer. Get it with: gesture-studio voices --get {name}")


def download(name: str, progress: Callable[[int, int], None]) -> Voice:
    """Fetch a voice, such as en_US-ljspeech-medium."""
    if not installed():
        raise UserError(NOT_INSTALLED)
    if not (parts := _NAME.fullmatch(name)):
        raise UserError(f"“{name}” is not the name of a Piper voice. One is {SUGGESTED[0]}.")
    stem = "/".join([*parts.group("language", "locale", "speaker", "quality"), name])
    # The model comes last, because a voice counts as installed once it is there.
    hub.download(
        f"the voice {name}", "rhasspy/piper-voices", [f"{stem}.onnx.json", f"{stem}.onnx"], progress, _folder()
    )
    return voice_named(PREFIX + name)


def synthesize(text: str, voice: Voice, speech_rate: int) -> Spoken:
    import numpy as np
    from piper import SynthesisConfig

    model = _loaded(voice.id.removeprefix(PREFIX))
    chunks = model.synthesize(text, SynthesisConfig(length_scale=_WORDS_PER_MINUTE / speech_rate))
    samples = np.concatenate([np.zeros(1, np.int16), *(chunk.audio_int16_array for chunk in chunks)])
    return Spoken(samples, model.config.sample_rate, voice.english)


@lru_cache(maxsize=3)
def _loaded(name: str) -> Any:
    from piper import PiperVoice

    try:
        return PiperVoice.load(next(_folder().rglob(f"{name}.onnx")))
    except Exception as error:  # onnxruntime's errors have no common base.
        raise UserError(f"The Piper voice {name} is damaged. Delete it from {_folder()} and get it again.") from error


def _folder() -> Path:
    return user_folder("data") / "voices"
