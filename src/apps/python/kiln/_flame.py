"""A flame as Python objects. They own their values, and a C++ flame is put together from them for each use."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

from . import _kiln
from ._kiln import Camera, Filter, Sampling, Tone
from ._layer import Layer, Xaos, require
from ._messages import KilnWarning
from ._xform import Program, Xform

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._layer import Colours


class Flame(_kiln.Flame):
    """A camera, sampling, filter, tone and layers. `xforms`, `xaos` and `palette` are those of the first layer."""

    __slots__ = ("_file", "_text", "camera", "filter", "layers", "sampling", "tone")

    camera: Camera
    sampling: Sampling
    filter: Filter
    tone: Tone
    layers: list[Layer]

    def __init__(self, xforms: Iterable[Xform] = (), *, name: str = "Untitled", program: Program = "flam3") -> None:
        """A 1920x1080 flame that is 4.8 units wide. `program` decides its look and its variations' names."""
        self._start(_kiln.empty_flame(program))
        self.xforms, self.name = list(xforms), name

    def _start(self, native: _kiln.Flame) -> None:
        _kiln.Flame.__init__(self, native)
        self.camera, self.sampling, self.filter, self.tone = (
            native._camera,
            native._sampling,
            native._filter,
            native._tone,
        )
        self.layers = [Layer._from_native(layer, native.program) for layer in native._layers]
        self._layers = [_kiln.Layer()]
        # The text that the flame was read from, and the file of this one flame that save() may write again.
        self._text: _kiln.PackFlame | None = None
        self._file = _kiln.Pack()

    @classmethod
    def _from_native(cls, native: _kiln.Flame) -> Self:
        flame = cls.__new__(cls)
        flame._start(native)
        return flame

    def _to_native(self) -> _kiln.Flame:
        native = _kiln.Flame(self)
        native._camera = require(Camera, self.camera, "camera")
        native._sampling = require(Sampling, self.sampling, "sampling")
        native._filter = require(Filter, self.filter, "filter")
        native._tone = require(Tone, self.tone, "tone")
        native._layers = [require(Layer, layer, "each of layers")._to_native(self.program) for layer in self.layers]
        return native

    def _to_pack_flame(self) -> _kiln.PackFlame:
        return self._text.edited(self._to_native()) if self._text else _kiln.PackFlame(self._to_native())

    @property
    def xforms(self) -> list[Xform]:
        """An ordinary list."""
        return self.layers[0].xforms

    @xforms.setter
    def xforms(self, xforms: Iterable[Xform]) -> None:
        self.layers[0].xforms = list(xforms)

    @property
    def final_xforms(self) -> list[Xform]:
        """Each sample passes through all of these. Of other programs, only JWildfire reads more than one."""
        return self.layers[0].final_xforms

    @final_xforms.setter
    def final_xforms(self, xforms: Iterable[Xform]) -> None:
        self.layers[0].final_xforms = list(xforms)

    @property
    def xaos(self) -> Xaos:
        """`xaos[i, j]` scales the weight of xform j when xform i has just run."""
        return self.layers[0].xaos

    @xaos.setter
    def xaos(self, rows: Iterable[Iterable[float]]) -> None:
        self.layers[0].xaos = rows

    @property
    def palette(self) -> Colours:
        """As Layer.palette: a row of red, green and blue, from 0 to 1, for each entry."""
        return self.layers[0].palette

    @palette.setter
    def palette(self, colours: ArrayLike) -> None:
        self.layers[0].palette = colours

    @property
    def size(self) -> tuple[int, int]:
        """The camera's width and height."""
        return self.camera.width, self.camera.height

    @property
    def unsupported(self) -> list[str]:
        """What the flame, its visible layers and their xforms ask for and Kiln cannot draw."""
        return _kiln.unsupported_in(self._to_native())

    def add_xform(
        self,
        variations: Mapping[str, float] | None = None,
        parameters: Mapping[str, float | str] | None = None,
        *,
        final: bool = False,
        **settings: Any,  # noqa: ANN401
    ) -> Xform:
        """Adds Xform(variations, parameters, **settings), or a `final` xform, to the first layer, and returns it."""
        return self.layers[0].add_xform(variations, parameters, final=final, **settings)

    def add_symmetry(self, kind: int) -> None:
        """Adds the xforms of a `kind`-fold symmetry, with a mirror if `kind` is negative."""
        self.layers[0].add_symmetry(kind)

    def converted(self, program: Program) -> Flame:
        """The flame as a file of that program holds it, and so in that program's look."""
        return Flame._from_native(_kiln.converted(self._to_native(), program))

    def xml(self) -> str:
        """The flame as a <flame> element."""
        return _kiln.xml_of(self._to_native())

    def save(self, file: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Writes a file of this one flame, under the rules of Pack.save()."""
        self._file = self._file.saved([self._to_pack_flame()], file, overwrite)
        self._text = self._file.flames[0]

    def copy(self) -> Self:
        """A copy that shares nothing."""
        other = self._from_native(self._to_native())
        other._text = self._text
        return other

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[[str], Flame], tuple[str]]:
        return _unpickle, (self.xml(),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Flame) and _kiln.are_equal(self._to_native(), other._to_native())

    def __repr__(self) -> str:
        count = sum(len(layer.xforms) for layer in self.layers)
        return f"<kiln.Flame {self.name!r}, {self.camera.width}x{self.camera.height}, of {count} xforms>"

    def _repr_png_(self) -> bytes | None:
        return previews([self], 480)[0]


def _unpickle(xml: str) -> Flame:
    return Flame._from_native(_kiln.Pack.parse(xml.encode()).flames[0].read())


def previews(flames: list[Flame], side: int) -> list[bytes | None]:
    """Quick PNGs for a notebook, with None for a flame that cannot be drawn."""
    # The renderer imports this module.
    from ._renderer import render_many

    small = [flame.copy() for flame in flames]
    for flame in small:
        camera = flame.camera
        factor = side / max(camera.width, camera.height, 1)
        camera.width, camera.height = (max(round(length * factor), 1) for length in flame.size)
        camera.scale *= factor
        # A zoom would multiply the samples.
        flame.sampling.quality = 100 / 4 ** min(max(camera.zoom, 0), 64)
    with warnings.catch_warnings(action="ignore", category=KilnWarning):
        pictures = render_many(small, errors="warn", progress=False, supersample=1)
    return [picture._repr_png_() if picture else None for picture in pictures]
