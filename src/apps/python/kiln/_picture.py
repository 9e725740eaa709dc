"""Pictures and histograms, which NumPy, PyTorch and CuPy take as arrays."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _kiln
from ._kiln import Statistics

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

# DLPack's numbers for the kinds of device.
_CPU, _CUDA = 1, 2


class _Array:
    """An array that is in the host's memory, in a GPU's, or in both."""

    @property
    def gpu(self) -> int | None:
        """The number of the GPU where DLPack finds the array; None for the host."""
        raise NotImplementedError

    def _on_host(self) -> Any:  # noqa: ANN401
        raise NotImplementedError

    def _on_gpu(self) -> Any:  # noqa: ANN401
        raise NotImplementedError

    @cached_property
    def _host_array(self) -> Any:  # noqa: ANN401
        return self._on_host()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy

        array = numpy.asarray(memoryview(self._host_array).toreadonly())
        return array.astype(dtype or array.dtype, copy=bool(copy))

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_CPU, 0) if self.gpu is None else (_CUDA, self.gpu)

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        # No work on the array is pending, so there is nothing for the consumer's stream to wait for.
        on_host = (dl_device or self.__dlpack_device__())[0] == _CPU
        if on_host and copy:
            return self.__array__(copy=True).__dlpack__()
        array = self._host_array if on_host else self._on_gpu()
        return array.__dlpack__(max_version=max_version, dl_device=dl_device, copy=copy)


class Histogram(_Array):
    """The samples before any filter or tone, as rows x columns x channels of exact 64-bit integers.

    There are `supersample` cells to a pixel each way, and `gutter` more on every side for the filters.
    """

    def __init__(self, native: _kiln.Histogram, statistics: Statistics) -> None:
        self._native = native
        # A sample adds up to 2^20 to a weighted total.
        self._is_signed = not native.is_weighted or statistics.deposits < 2**43

    @property
    def channels(self) -> tuple[str, ...]:
        """The channels' names. The last two exist only where samples differ in opacity or palette alpha."""
        return ("red", "green", "blue", "count", "density", "weight")[: 6 if self._native.is_weighted else 4]

    @property
    def counts(self) -> NDArray[Any]:
        """The number of samples in each cell."""
        return self.__array__()[..., 3]

    @property
    def supersample(self) -> int:
        return self._native.supersample

    @property
    def gutter(self) -> int:
        return self._native.gutter

    @property
    def colour_unit(self) -> float:
        """Turns red, green or blue into the samples' sum of colour, from 0 to 1, times visibility."""
        return self._native.colour_unit

    @property
    def density_unit(self) -> float:
        """Turns the density, or without that channel the count, into their sum of visibility times palette alpha."""
        return self._native.density_unit

    @property
    def gpu(self) -> int | None:
        return self._native.gpu

    def _on_host(self) -> object:
        return self._native.on_host(self._is_signed)

    def _on_gpu(self) -> object:
        return self._native.on_device(self._is_signed)


class Picture(_Array):
    """A finished render: height x width x RGBA, top row first.

    numpy.asarray() gives a read-only view of it. torch.from_dlpack() and cupy.from_dlpack() give the pixels where they
    were rendered; copy those before changing them.
    """

    def __init__(self, native: _kiln.Picture, histogram: _kiln.Histogram | None = None) -> None:
        self._native = native
        self._histogram = Histogram(histogram, native.statistics) if histogram else None

    @property
    def width(self) -> int:
        return self._native.width

    @property
    def height(self) -> int:
        return self._native.height

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return self.width, self.height

    @property
    def statistics(self) -> Statistics:
        return self._native.statistics

    @property
    def warnings(self) -> list[str]:
        """The messages of the warnings that the render gave."""
        return self._native.warnings

    @property
    def histogram(self) -> Histogram:
        """The histogram of a render with `histogram=True`. For a flame of several passes, it is the last pass's."""
        if self._histogram is None:
            raise _kiln.Error("the picture has a histogram only if it is rendered with histogram=True")
        return self._histogram

    @property
    def gpu(self) -> int | None:
        return self._native.gpu

    def _on_host(self) -> object:
        return self._native.on_host()

    def _on_gpu(self) -> object:
        return self._native.on_gpu()

    def save(self, file: str | os.PathLike[str], *, metadata: bool = True) -> None:
        """Writes a .png, .jpg, .exr, .ppm, .bmp or .tga file. With `metadata`, it carries its flame and recipe."""
        self._native.save(file, metadata)

    def encoded(self, ending: str = ".png", *, metadata: bool = True) -> bytes:
        """The bytes that save() would write to a file with this ending."""
        return self._native.encoded("." + ending.removeprefix("."), metadata)

    def __repr__(self) -> str:
        return f"<kiln.Picture {self.width}x{self.height}>"

    def _repr_png_(self) -> bytes | None:
        return None if self._native.is_half else self.encoded(metadata=False)
