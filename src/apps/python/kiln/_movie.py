"""Animations."""

import operator
import os
from collections.abc import Iterable
from typing import Literal, Unpack

from . import _kiln
from ._flame import Flame
from ._layer import require
from ._messages import Progress, showing, warn
from ._options import RenderOptions, native_options
from ._picture import Picture
from ._renderer import Backend, Renderer, finished, renderer_for


class Movie:
    """The frames of `kiln animate`, motion blur included. It keeps its own copies of the flames."""

    def __init__(
        self,
        flames: Flame | Iterable[Flame],
        kind: Literal["loop", "sequence", "keyframes", "curves"] | None = None,
        *,
        length: int | None = None,
        loops: int | None = None,
        stagger: float | None = None,
        time_samples: int | None = None,
        shutter: float | None = None,
        fps: float | None = None,
        **options: Unpack[RenderOptions],
    ) -> None:
        """By default one flame turns through a "loop", and several make a "sequence" of loops and blends.

        With "keyframes" each flame stands at its `time`, and "curves" plays a JWildfire flame's motion curves. `length`
        is the frames in one turn or blend, and `loops` the turns of each flame in a sequence. Motion blur takes
        `time_samples` instants, where 1 turns it off, over `shutter` frames. What is None comes from the flames.
        """
        natives = [
            require(Flame, flame, "each of flames")._to_native()
            for flame in ([flames] if isinstance(flames, Flame) else flames)
        ]
        timing = _kiln.MovieOptions()
        timing.kind = kind or ("loop" if len(natives) == 1 else "sequence")
        if timing.kind in ("loop", "curves") and len(natives) > 1:
            raise ValueError(f"a movie of the kind {kind!r} is of one flame, got {len(natives)}")
        timing.length, timing.loops, timing.stagger = length, loops, stagger
        timing.time_samples, timing.shutter, timing.fps = time_samples, shutter, fps or 0
        self._native = _kiln.Movie(natives, timing, native_options(options))
        warn(self._native.warnings)

    @property
    def frames(self) -> range:
        """The frames' numbers."""
        return range(self._native.first_frame, self._native.end_frame)

    @property
    def fps(self) -> float:
        """The frames a second of a video."""
        return self._native.fps

    def _checked(self, frame: int) -> int:
        if operator.index(frame) not in self.frames:
            raise IndexError(f"there is no frame {frame}: the movie has {self.frames}")
        return frame

    def flame(self, frame: int) -> Flame:
        """The flame that a frame shows."""
        return Flame._from_native(self._native.flame(self._checked(frame)))

    def render(
        self, frame: int, *, backend: Backend | Renderer = "auto", histogram: bool = False, progress: Progress = True
    ) -> Picture:
        """Renders one frame. The keywords are those of kiln.render()."""
        with showing(progress, f"frame {frame}") as report:
            made = renderer_for(backend).render_frame(self._native, self._checked(frame), bool(histogram), report)
        return finished(*made)

    def save(
        self, file: str | os.PathLike[str], *, backend: Backend | Renderer = "auto", progress: Progress = True
    ) -> None:
        """Writes a .mp4, .mov, .mkv, .webm, .gif or .webp file, which needs ffmpeg. A stopped one leaves no file."""
        with showing(progress, f"{len(self.frames)} frames") as report:
            renderer_for(backend).save_video(self._native, file, report)

    def __repr__(self) -> str:
        return f"<kiln.Movie of {len(self.frames)} frames>"
