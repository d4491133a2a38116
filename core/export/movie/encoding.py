"""Frames into the bytes of an MP4 or a GIF."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import av
import numpy as np
from PIL import Image

from sightwalk.core.arrays import Array
from sightwalk.core.export.movie.pixels import packed, yuv420
from sightwalk.core.work import thread_count

_BT709 = 1


def write_mp4(
    stream: BinaryIO, frames: Iterable[Array], size: tuple[int, int], rate: float, note: str
) -> None:
    """H.264 in yuv420p, which browsers and slide programs play. No frame is kept."""
    # Moving the index to the front, so that playing can start early, needs the file by name.
    with av.open(stream.name, "w", "mp4", container_options={"movflags": "+faststart"}) as movie:
        movie.metadata["comment"] = note
        video = movie.add_stream("libx264", round(rate), {"preset": "ultrafast", "qp": "21"})
        codec = video.codec_context
        (codec.width, codec.height), codec.pix_fmt = size, "yuv420p"
        codec.thread_type, codec.thread_count = "FRAME", min(thread_count(), 4)
        # Untagged, each player would guess the colours in its own way.
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        for number, picture in enumerate(frames):
            frame = av.VideoFrame.from_numpy_buffer(yuv420(packed(picture)), "yuv420p")
            frame.pts = number
            movie.mux(video.encode(frame))
        movie.mux(video.encode())


def write_gif(
    stream: BinaryIO,
    frames: Iterable[Array],
    samples: Iterable[Array],
    rate: float,
    note: str,
) -> None:
    """All frames share one palette, from `samples`, so that what stands still is stored once."""
    strip = Image.fromarray(np.vstack([each[::2, ::2, :3].copy() for each in samples]))
    # One method serves the many greys of walls, and the other the rare colours of the path.
    parts = (
        strip.quantize(127, Image.Quantize.MEDIANCUT),
        strip.quantize(127, Image.Quantize.MAXCOVERAGE),
    )
    colours = np.reshape([each for part in parts for each in part.getpalette() or ()], (-1, 3))
    colours[colours.min(axis=1) > 248] = 255  # or the paper would take a shade just off white
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.unique(colours, axis=0).astype(np.uint8).tobytes())

    def indexed() -> Iterator[Image.Image]:
        for frame in frames:
            picture = Image.fromarray(frame).convert("RGB")
            yield picture.quantize(palette=palette, dither=Image.Dither.NONE)

    pictures = indexed()
    next(pictures).save(
        stream,
        "GIF",
        save_all=True,
        append_images=pictures,
        duration=1000 / rate,
        loop=0,
        optimize=True,
        comment=note,
        palette=palette.getpalette(),
    )
