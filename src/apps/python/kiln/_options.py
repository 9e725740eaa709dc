"""What a caller can ask of a render."""

import os
from typing import Literal, TypedDict

from . import _kiln


class RenderOptions(TypedDict, total=False):
    """The keywords that render(), render_many() and Movie() take. What is left out, or None, is the flame's own."""

    size: tuple[int, int] | None
    """The width and height in pixels."""
    width: int | None
    """With only one of `width` and `height`, the other keeps the picture's shape."""
    height: int | None
    fit: Literal["width", "height", "frame", "scale"]
    """What a new size keeps: the field of view across or down, the whole frame, or the pixels per unit."""
    quality: float | None
    """Samples a pixel."""
    supersample: int | None
    """Histogram cells to a pixel, each way."""
    seed: int
    look: Literal["auto", "flam3", "apophysis", "fractorium", "jwildfire"]
    """Whose picture to draw."""
    mode: Literal["auto", "atomic", "racy", "packed", "tiled"]
    """How samples are summed. Only "racy" loses any."""
    precision: Literal["auto", "single", "double"]
    depth: Literal[8, 16, "half"]
    """Bits a channel, or linear light in 16-bit floats for an EXR."""
    transparent: bool
    ignore_unknown: bool
    """Leaves out what Kiln does not support, with a warning."""
    randomness: Literal["flam3", "box-muller"] | None
    jitter: float
    """The standard deviation of each sample's offset, in pixels."""
    memory: int | None
    """Caps the bytes used, by rendering in strips."""
    seconds: float | None
    """Samples for this long, or until `quality` if that is given too."""
    checkpoint: str | os.PathLike[str] | None
    """Saves the histogram there at intervals, on Ctrl-C and at the end. The same call goes on from it."""


def native_options(options: RenderOptions) -> _kiln.RenderOptions:
    native = _kiln.RenderOptions()
    native.on_device = True
    for name in options.keys() - RenderOptions.__optional_keys__:
        raise TypeError(f"there is no option {name!r}; there are {', '.join(RenderOptions.__annotations__)}")
    given: dict[str, object] = {name: value for name, value in options.items() if value is not None}
    if (size := given.pop("size", None)) is not None:
        if "width" in given or "height" in given:
            raise TypeError("size does not go with width or height")
        try:
            given["width"], given["height"] = size  # type: ignore[misc]
        except (TypeError, ValueError):
            raise TypeError(f"size must be a width and a height, such as (1920, 1080), got {size!r}") from None
    for name, value in given.items():
        setattr(native, name, value)
        # The library takes 0 for "the flame's own", which would hide a mistake here.
        if name in ("width", "height", "quality", "supersample", "seconds", "memory") and getattr(native, name) <= 0:
            raise ValueError(f"{name} must be above 0, got {value}")
    return native
