"""Writing an MP4: H.264 pictures and AAC sound, which every common player reads."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import Colorspace, VideoReformatter

from gesture_studio.files import replacing
from gesture_studio.media.decoding import Samples

FRAME_RATE, SAMPLE_RATE = 25, 48_000
SAMPLES_PER_FRAME = SAMPLE_RATE // FRAME_RATE
_PIXELS = "bgra" if sys.byteorder == "little" else "argb"
_BT_709 = 1
"""FFmpeg's number for the colours of HD video. Untagged colours differ from one player to the next."""


class Mp4:
    def __init__(self, container: OutputContainer, width: int, height: int) -> None:
        self._container = container
        self._pictures = container.add_stream("libx264", FRAME_RATE, {"preset": "veryfast", "crf": "20"})
        self._pictures.width, self._pictures.height, self._pictures.pix_fmt = width, height, "yuv420p"
        codec = self._pictures.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT_709
        self._sound = container.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono")
        self._reformatter = VideoReformatter()
        self._frames = 0

    def add(self, pixels: memoryview, samples: Samples) -> None:
        """One frame: rows of native 32-bit 0xffRRGGBB, and `SAMPLES_PER_FRAME` of sound."""
        rows = np.frombuffer(pixels, np.uint8).reshape(self._pictures.height, self._pictures.width, 4)
        picture = self._reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(rows, _PIXELS), format="yuv420p", dst_colorspace=Colorspace.ITU709
        )
        sound = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
        picture.pts, sound.pts, sound.sample_rate = self._frames, self._frames * SAMPLES_PER_FRAME, SAMPLE_RATE
        self._frames += 1
        self._container.mux([*self._pictures.encode(picture), *self._sound.encode(sound)])

    def finish(self) -> None:
        self._container.mux([*self._pictures.encode(None), *self._sound.encode(None)])


@contextmanager
def writing_mp4(path: Path, width: int, height: int) -> Iterator[Mp4]:
    """The file appears only when it is whole."""
    # FFmpeg would take the start of a relative name with a colon in it for a protocol.
    with (
        replacing(path.absolute()) as scratch,
        av.open(str(scratch), "w", "mp4", container_options={"movflags": "faststart"}) as container,
    ):
        movie = Mp4(container, width, height)
        yield movie
        movie.finish()
