"""Rendering, on a Renderer of one's own or on those that the module keeps."""

import os
import threading
from collections.abc import Iterable
from typing import Literal, Self, Unpack, overload

from . import _kiln
from ._environment import offer_nvrtc
from ._flame import Flame
from ._layer import require
from ._messages import Progress, showing, warn
from ._options import RenderOptions, native_options
from ._picture import Picture

Backend = Literal["auto", "cuda", "cpu"]


class Renderer:
    """An open device, and the memory that it keeps from one picture to the next. Threads that share one take turns."""

    def __init__(self, backend: Backend = "auto", *, threads: int = 0, gpu: int = 0) -> None:
        """ "auto" takes the GPU if there is one. `threads` caps those on the CPU. A process can use only one `gpu`."""
        offer_nvrtc()
        # Small pictures run side by side on as many of CUDA's queues as there are, which by default is 8.
        os.environ.setdefault("CUDA_DEVICE_MAX_CONNECTIONS", "32")
        self._native: _kiln.Renderer | None = _kiln.Renderer(backend, threads, gpu)
        if self._native.notice:
            warn([self._native.notice])

    def _open(self) -> _kiln.Renderer:
        if self._native is None:
            raise _kiln.Error("the Renderer has been closed")
        return self._native

    @property
    def backend(self) -> str:
        """ "cuda" or "cpu"."""
        return self._open().backend

    @property
    def device_name(self) -> str:
        return self._open().device_name

    def close(self) -> None:
        """Frees the device's memory, once any render has ended. Pictures stay as they are."""
        self._native = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<kiln.Renderer on {self.device_name}>" if self._native else "<kiln.Renderer, closed>"


_renderers: dict[str, Renderer] = {}
_opening = threading.RLock()


def release() -> None:
    """Frees the device memory that renders without a Renderer have kept. The next such render takes it again."""
    _renderers.clear()


def _forget_parents_renderers() -> None:
    global _opening
    _opening = threading.RLock()
    release()


os.register_at_fork(after_in_child=_forget_parents_renderers)


def renderer_for(backend: Backend | Renderer) -> _kiln.Renderer:
    if isinstance(backend, Renderer):
        return backend._open()
    with _opening:
        renderer = _renderers.get(backend) or _renderers.setdefault(backend, Renderer(backend))
    return renderer._open()


def finished(picture: _kiln.Picture, histogram: _kiln.Histogram | None = None) -> Picture:
    warn(picture.warnings)
    return Picture(picture, histogram)


def render(
    flame: Flame,
    *,
    backend: Backend | Renderer = "auto",
    histogram: bool = False,
    progress: Progress = True,
    **options: Unpack[RenderOptions],
) -> Picture:
    """Renders a flame, with the keywords of RenderOptions, such as `size`, `quality`, `seed` and `mode`.

    With `histogram`, the picture keeps that too. A long render shows its progress, unless `progress` is False or is a
    function, which then hears the fraction done. Other threads run meanwhile, and Ctrl-C stops the render.
    """
    native, asked = require(Flame, flame, "flame")._to_native(), native_options(options)
    with showing(progress, "rendering") as report:
        made = renderer_for(backend).render(native, asked, bool(histogram), report)
    return finished(*made)


@overload
def render_many(
    flames: Iterable[Flame],
    *,
    errors: Literal["raise"] = ...,
    backend: Backend | Renderer = ...,
    progress: Progress = ...,
    **options: Unpack[RenderOptions],
) -> list[Picture]: ...
@overload
def render_many(
    flames: Iterable[Flame],
    *,
    errors: Literal["warn"],
    backend: Backend | Renderer = ...,
    progress: Progress = ...,
    **options: Unpack[RenderOptions],
) -> list[Picture | None]: ...
def render_many(
    flames: Iterable[Flame],
    *,
    errors: Literal["raise", "warn"] = "raise",
    backend: Backend | Renderer = "auto",
    progress: Progress = True,
    **options: Unpack[RenderOptions],
) -> list[Picture] | list[Picture | None]:
    """The picture that render() would give for each flame, but with the device kept busy.

    A GPU renders small pictures side by side. With `errors="warn"`, a flame that cannot be rendered gives a warning
    and None, and the others go on.
    """
    if errors not in ("raise", "warn"):
        raise ValueError(f"errors must be 'raise' or 'warn', got {errors!r}")
    natives, asked = [require(Flame, flame, "each of flames")._to_native() for flame in flames], native_options(options)
    with showing(progress, f"{len(natives)} flames") as report:
        pictures, failed, messages = renderer_for(backend).render_many(natives, asked, errors == "warn", report)
    warn(f"flame {index} has no picture: {message}" for index, message in zip(failed, messages, strict=True))
    return [finished(picture) if picture else None for picture in pictures]
