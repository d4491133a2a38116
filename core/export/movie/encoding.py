"""Frames into the bytes of an MP4 or a GIF."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image

from sightwalk.core.arrays import Array
from sightwalk.core.work import checkpoint, thread_count

_BT709 = 1


def write_mp4(
    stream: BinaryIO, frames: Iterable[Array], size: tuple[int, int], rate: float, note: str
) -> None:
    """H.264 in yuv420p, which browsers and slide programs play. No frame is kept."""
    with av.open(stream, "w", format="mp4") as movie:
        movie.metadata["comment"] = note
        video = movie.add_stream("libx264", round(rate), {"preset": "superfast", "crf": "21"})
        (video.width, video.height), video.pix_fmt = size, "yuv420p"
        codec, converter = video.codec_context, VideoReformatter()
        codec.thread_type, codec.thread_count = "FRAME", min(thread_count(), 4)
        # Untagged, each player would guess the colours in its own way.
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        for number, picture in enumerate(frames):
            frame = av.VideoFrame.from_numpy_buffer(picture, "rgba")
            frame = converter.reformat(frame, format="yuv420p", dst_colorspace="itu709")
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
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE)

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
        comment=note,
        palette=palette.getpalette(),
    )
    checkpoint("Filming", 1.0)
