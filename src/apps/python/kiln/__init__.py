"""Fractal flames on an NVIDIA GPU or the CPU, with no sample lost.

    flame = kiln.load("pack.flame")[3]  # or kiln.random(seed=7)
    flame.xforms[0].variations["julian"] = 0.5
    picture = kiln.render(flame, size=(1920, 1080), quality=2000)
    picture.save("out.png")

The manual is in the folder kiln.MANUAL, and python.md there describes this module.
"""

from pathlib import Path as _Path

from . import _kiln
from ._breeding import cross, interpolate, mutate, random, random_many
from ._flame import Flame
from ._kiln import Affine, Camera, Error, Filter, Sampling, Statistics, Tone
from ._layer import Layer, Xaos, palettes
from ._messages import KilnWarning
from ._movie import Movie
from ._options import RenderOptions
from ._pack import Pack, load, parse
from ._picture import Histogram, Picture
from ._renderer import Renderer, release, render, render_many
from ._xform import Parameters, Variations, Xform, variations

__version__: str = _kiln.version()
EXAMPLES: _Path = _Path(__file__).parent / "flames"
"""The folder of the example flames."""
MANUAL: _Path = _Path(__file__).parent / "docs"
"""The folder of Kiln's manual."""

__all__ = [
    "EXAMPLES",
    "MANUAL",
    "Affine",
    "Camera",
    "Error",
    "Filter",
    "Flame",
    "Histogram",
    "KilnWarning",
    "Layer",
    "Movie",
    "Pack",
    "Parameters",
    "Picture",
    "RenderOptions",
    "Renderer",
    "Sampling",
    "Statistics",
    "Tone",
    "Variations",
    "Xaos",
    "Xform",
    "cross",
    "interpolate",
    "load",
    "mutate",
    "palettes",
    "parse",
    "random",
    "random_many",
    "release",
    "render",
    "render_many",
    "variations",
]

# Tracebacks and help() show the names that users write.
Error.__module__ = KilnWarning.__module__ = __name__
