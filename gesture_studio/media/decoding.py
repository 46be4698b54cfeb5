"""Reading recordings. Time 0 is the start of the file, for its sound and its pictures alike."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.filter import Graph
from av.video.stream import VideoStream
from numpy.typing import NDArray

from gesture_studio.domain.errors import UserError
from gesture_studio.files import explained

Samples = NDArray[np.int16]
"""One channel."""

_RUN_UP = 0.2
"""Seconds decoded before the place that is wanted, because compressed frames lean on those before them."""
_LEAST_GAP = 0.1
_DIGEST_PIECE = 1 << 20


class Facts(NamedTuple):
    duration: float
    rate: int
    has_video: bool


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    """A playlist in disguise can name URLs and other files, so FFmpeg gets an open file and no protocol."""
    if not path.is_file():
        raise UserError(f"The recording {path} is missing. Put it back, or relink it.")
    try:
        with (
            explained("read", path),
            path.open("rb") as file,
            av.open(file, "r", container_options={"protocol_whitelist": "none"}, metadata_errors="ignore") as container,
        ):
            yield container
    except (av.FFmpegError, EOFError) as error:
        raise UserError(f"Cannot read {path}: it is damaged, or is not sound or video.") from error


def facts(path: Path) -> Facts:
    with opened(path) as container:
        first = next(_frames(container, path), None)
        if first is None:
            raise UserError(f"{path} has no sound.")
        if container.duration:
            duration = container.duration / av.time_base
        else:  # A browser's recording does not state its length.
            ends = ((p.pts + (p.duration or 0)) * p.time_base for p in container.demux() if p.pts is not None)
            duration = float(max(ends, default=0)) - zero(container)
        return Facts(duration, first.sample_rate, picture_stream(container) is not None)


def digest(path: Path) -> str:
    """Tells one recording from another. Of a large file it reads the size, the start, the middle and the end."""
    with explained("read", path), path.open("rb") as file:
        size = path.stat().st_size
        summary = hashlib.blake2b(str(size).encode(), digest_size=12)
        for place in sorted({0, max(0, size - _DIGEST_PIECE) // 2, max(0, size - _DIGEST_PIECE)}):
            file.seek(place)
            summary.update(file.read(_DIGEST_PIECE))
    return summary.hexdigest()


def zero(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base


def picture_stream(container: InputContainer) -> VideoStream | None:
    """An album's cover is a video stream too."""
    return next((s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic), None)


def blocks(path: Path, rate: int, start: float = 0.0, end: float | None = None) -> Iterator[Samples]:
    """The sound between two times, a little at a time. It stops early where the file does."""
    with opened(path) as container:
        if start > _RUN_UP:
            container.seek(round((start - _RUN_UP + zero(container)) * av.time_base), any_frame=False)
        position, last = round(start * rate), None if end is None else round(end * rate)
        for index, (time, samples) in enumerate(_mono(_frames(container, path), rate)):
            at = position if time is None else round((time - zero(container)) * rate)
            if index == 0 or at < round(start * rate) or abs(at - position) > _LEAST_GAP * rate:
                # Timestamps are coarse, so only a real gap or overlap is mended.
                at = at if last is None else min(at, last)
                yield from silence(at - position, rate)
                samples = samples[max(0, position - at) :]
                position = max(position, at)
            samples = samples if last is None else samples[: max(0, last - position)]
            position += len(samples)
            if len(samples):
                yield samples
            if last is not None and position >= last:
                return


def read(path: Path, rate: int, start: float = 0.0, end: float | None = None) -> Samples:
    return joined(blocks(path, rate, start, end))


def joined(pieces: Iterable[Samples]) -> Samples:
    return np.concatenate([np.zeros(0, np.int16), *pieces])


def silence(count: int, rate: int) -> Iterator[Samples]:
    for done in range(0, count, rate):
        yield np.zeros(min(rate, count - done), np.int16)


def converted(pieces: Iterable[Samples], rate: int, new_rate: int, speed: float = 1.0) -> Iterator[Samples]:
    """Sound at another sample rate, and at full, half or quarter speed with its pitch kept."""
    graph = Graph()
    graph.link_nodes(
        graph.add_abuffer(sample_rate=rate, format="s16", layout="mono", time_base=Fraction(1, rate)),
        *(graph.add("atempo", "0.5") for _ in range(round(-np.log2(speed)))),
        graph.add("aformat", f"sample_fmts=s16:sample_rates={new_rate}"),
        graph.add("abuffersink"),
    ).configure()

    def ready() -> Iterator[Samples]:
        while True:
            try:
                yield graph.pull().to_ndarray()[0]
            except (BlockingIOError, EOFError):
                return

    for piece in filter(len, pieces):
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(piece)[None], format="s16", layout="mono")
        frame.sample_rate = rate
        graph.push(frame)
        yield from ready()
    graph.push(None)
    yield from ready()


def _frames(container: InputContainer, path: Path) -> Iterator[av.AudioFrame]:
    if not container.streams.audio:
        raise UserError(f"{path} has no sound.")
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            continue  # Players pass over a bad packet too.


def _mono(frames: Iterable[av.AudioFrame], rate: int) -> Iterator[tuple[float | None, Samples]]:
    resampler, shape = av.AudioResampler("s16", "mono", rate), None
    for frame in frames:
        if shape != (shape := (frame.sample_rate, frame.layout.name, frame.format.name)):
            # A broadcast changes from stereo to surround in mid-file, and a resampler cannot.
            resampler = av.AudioResampler("s16", "mono", rate)
        yield from ((each.time, each.to_ndarray()[0]) for each in resampler.resample(frame))
    yield from ((each.time, each.to_ndarray()[0]) for each in resampler.resample(None))
