"""The pixels of an image file."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from sightwalk.core.errors import InputError
from sightwalk.core.files import unreadable
from sightwalk.core.work import checkpoint

MAX_PIXELS = 80_000_000


def open_picture(path: Path) -> Image.Image:
    """The picture the right way up, with 8 bits a channel: mode L, RGB or RGBA."""
    checkpoint("Reading the image")
    too_large = InputError(
        f"{path.name} has more than {MAX_PIXELS // 10**6} million pixels. "
        "Crop it, or save it at a lower resolution."
    )
    try:
        with Image.open(path, formats=("PNG", "JPEG", "PPM", "BMP", "WEBP", "TIFF")) as stored:
            if stored.width * stored.height > MAX_PIXELS:
                raise too_large
            picture = ImageOps.exif_transpose(stored)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise unreadable(path, error) from error
        raise InputError(
            f"{path.name} is not an image, or is cut short. Save or copy it again."
        ) from None
    if picture.mode.startswith("I"):
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        return picture.convert("RGBA")
    return picture.convert("L" if picture.mode in ("1", "L") else "RGB")
