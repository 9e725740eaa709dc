"""Layers, with their xaos and palettes. NumPy is imported only when it is needed, since that is slow."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

from . import _kiln
from ._xform import Program, Xform

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

    Colours = NDArray[numpy.float64]

T = TypeVar("T")


def require(kind: type[T], value: object, name: str) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a kiln.{kind.__name__}, not {type(value).__name__}")
    return value


def _colours_in(data: bytes) -> Colours:
    import numpy

    return numpy.frombuffer(data).reshape(-1, 4).copy()


def palettes(file: str | os.PathLike[str] | None = None) -> dict[str, Colours]:
    """Kiln's own palettes by name, or those of a .ugr, .gradient or flam3 palette file."""
    found: dict[str, Colours] = {}
    for index, (name, data) in enumerate(_kiln.palettes(file)):
        found[f"{name} {index}" if name in found else name] = _colours_in(data)[:, :3]
    return found


class XaosRow:
    """The factors on the weights of a layer's xforms when one xform has just run."""

    __slots__ = ("_from", "_xforms")

    def __init__(self, xforms: list[Xform], after: Xform) -> None:
        self._xforms, self._from = xforms, after

    def __getitem__(self, to: int) -> float:
        return self._from._xaos_to.get(self._xforms[to]._identity, 1.0)

    def __setitem__(self, to: int, factor: float) -> None:
        if not (math.isfinite(factor) and factor >= 0):
            raise ValueError(f"a factor of xaos must be finite and 0 or more, got {factor}")
        self._from._xaos_to[self._xforms[to]._identity] = float(factor)

    def __len__(self) -> int:
        return len(self._xforms)

    def __iter__(self) -> Iterator[float]:
        return (self[to] for to in range(len(self)))

    def __repr__(self) -> str:
        return repr(list(self))


class Xaos:
    """`xaos[i, j]`, or `xaos[i][j]`, scales the weight of xform j when xform i has just run.

    Each factor stays with its two xforms when others are added, removed or moved.
    """

    __slots__ = ("_layer",)

    def __init__(self, layer: Layer) -> None:
        self._layer = layer

    @overload
    def __getitem__(self, index: int) -> XaosRow: ...
    @overload
    def __getitem__(self, index: tuple[int, int]) -> float: ...
    def __getitem__(self, index: int | tuple[int, int]) -> XaosRow | float:
        if isinstance(index, tuple):
            return self[index[0]][index[1]]
        return XaosRow(self._layer.xforms, require(Xform, self._layer.xforms[index], "an xform"))

    @overload
    def __setitem__(self, index: int, value: Iterable[float]) -> None: ...
    @overload
    def __setitem__(self, index: tuple[int, int], value: float) -> None: ...
    def __setitem__(self, index: int | tuple[int, int], value: Any) -> None:
        if isinstance(index, tuple):
            self[index[0]][index[1]] = value
            return
        row, factors = self[index], list(value)
        if len(factors) != len(row):
            raise ValueError(f"a row of xaos needs a factor for each of the {len(row)} xforms, got {len(factors)}")
        for to, factor in enumerate(factors):
            row[to] = factor

    def __len__(self) -> int:
        return len(self._layer.xforms)

    def __iter__(self) -> Iterator[XaosRow]:
        return (self[after] for after in range(len(self)))

    def __repr__(self) -> str:
        return repr(list(self))


class Layer(_kiln.Layer):
    """One system of xforms and its palette. Of other programs, only JWildfire reads several layers."""

    __slots__ = ("_colours", "_program", "final_xforms", "xforms")

    xforms: list[Xform]
    """An ordinary list."""
    final_xforms: list[Xform]
    """Each sample passes through all of these. Of other programs, only JWildfire reads more than one."""

    def __init__(self, xforms: Iterable[Xform] = (), *, program: Program = "jwildfire") -> None:
        """`program` says whose names add_xform() takes."""
        self._start(_kiln.empty_flame(program)._layers[0], program)
        self.xforms = list(xforms)

    def _start(self, native: _kiln.Layer, program: str) -> None:
        _kiln.Layer.__init__(self, native)
        self._program = program
        self._colours: Colours | None = None
        self.xforms = [Xform._from_native(xform, program) for xform in native._xforms]
        self.final_xforms = [Xform._from_native(xform, program) for xform in native._final_xforms]
        self._read_xaos(native)
        self._xforms = self._final_xforms = []

    def _read_xaos(self, native: _kiln.Layer) -> None:
        for xform, source in zip(self.xforms, native._xforms, strict=True):
            row = zip(self.xforms, source._xaos, strict=False)
            xform._xaos_to.update({to._identity: factor for to, factor in row if factor != 1})

    @classmethod
    def _from_native(cls, native: _kiln.Layer, program: str) -> Self:
        layer = cls.__new__(cls)
        layer._start(native, program)
        return layer

    def _to_native(self, program: str) -> _kiln.Layer:
        xforms = [require(Xform, xform, "each of xforms") for xform in self.xforms]
        natives = [xform._to_native(program) for xform in xforms]
        for xform, made in zip(xforms, natives, strict=True):
            if xform._xaos_to or made._xaos:
                row = [xform._xaos_to.get(to._identity, 1.0) for to in xforms]
                # A row that means what it did keeps its length, so that its text in the file stays.
                if row != (made._xaos + [1.0] * len(row))[: len(row)]:
                    made._xaos = row
        native = _kiln.Layer(self)
        native._xforms = natives
        native._final_xforms = [
            require(Xform, x, "each of final_xforms")._to_native(program) for x in self.final_xforms
        ]
        if self._colours is not None:
            native._palette = self._colours.tobytes()
        return native

    def add_xform(
        self,
        variations: Mapping[str, float] | None = None,
        parameters: Mapping[str, float | str] | None = None,
        *,
        final: bool = False,
        **settings: Any,  # noqa: ANN401
    ) -> Xform:
        """Adds Xform(variations, parameters, **settings), with the names of the flame's program, and returns it.

        A `final` xform by default neither changes colours nor turns in loops.
        """
        defaults: dict[str, Any] = {"program": self._program} | ({"colour_speed": 0, "weight": 0} if final else {})
        xform = Xform(variations, parameters, **(defaults | settings))
        xform.animate = 0 if final else 1
        (self.final_xforms if final else self.xforms).append(xform)
        return xform

    def add_symmetry(self, kind: int) -> None:
        """Adds the xforms of a `kind`-fold symmetry, with a mirror if `kind` is negative."""
        native = self._to_native(self._program)
        _kiln.add_symmetry(native, kind)
        self.xforms += [Xform._from_native(xform, self._program) for xform in native._xforms[len(self.xforms) :]]
        self._read_xaos(native)

    @property
    def xaos(self) -> Xaos:
        """The factors on each xform's weight after each other. It can be set from a row for each xform."""
        return Xaos(self)

    @xaos.setter
    def xaos(self, rows: Iterable[Iterable[float]]) -> None:
        matrix = [list(row) for row in rows]
        if [len(row) for row in matrix] != [len(self.xforms)] * len(self.xforms):
            raise ValueError(f"xaos needs {len(self.xforms)} rows of {len(self.xforms)} factors")
        for after, row in enumerate(matrix):
            self.xaos[after] = row

    def _rgba(self) -> Colours:
        if self._colours is None:
            self._colours = _colours_in(self._palette)
        return self._colours

    @property
    def palette(self) -> Colours:
        """A row of red, green and blue, from 0 to 1, for each entry. It can be edited in place.

        It can be set from rows of three numbers, or of four with alpha. Fewer than 256 are spread out and blended.
        """
        return self._rgba()[:, :3]

    @palette.setter
    def palette(self, colours: ArrayLike) -> None:
        import numpy

        given = numpy.asarray(colours)
        if given.dtype.kind not in "iuf" or given.ndim != 2 or len(given) == 0 or given.shape[1] not in (3, 4):
            raise ValueError("a palette is one or more rows of red, green, blue and perhaps alpha")
        if given.dtype.kind != "f" and given.max() > 1:
            raise ValueError("a palette's channels run from 0 to 1, so divide these by 255")
        rgba = numpy.ones((len(given), 4))
        rgba[:, : given.shape[1]] = given
        # `palette *= 0.5` sets the palette to itself, which must keep its alpha and its length.
        if self._colours is None or given.base is not self._colours or given.shape != self.palette.shape:
            self._colours = _colours_in(_kiln.palette_of(rgba.tobytes()))
        else:
            self.palette[:] = rgba[:, :3]

    @property
    def palette_alpha(self) -> Colours:
        """The alpha of each entry of the palette. It can be edited in place."""
        return self._rgba()[:, 3]

    def copy(self) -> Self:
        """A copy that shares nothing."""
        return self._from_native(self._to_native(self._program), self._program)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return f"<kiln.Layer {self.name!r} of {len(self.xforms)} xforms>"
