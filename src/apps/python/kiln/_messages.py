"""Warnings and progress."""

import math
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

Progress = bool | Callable[[float], object]


class KilnWarning(UserWarning):
    """Something to know about a flame or a device, although the work goes on."""


def warn(messages: Iterable[str]) -> None:
    """Gives each warning the line of the first caller outside this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, KilnWarning, stacklevel=level)


class _ProgressLine:
    """Shows the fraction done and the time left on stderr, once the work has taken a second."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._start = time.monotonic()
        self._next = self._start + 1
        self._rewrites = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._width = 0

    def __call__(self, fraction: float) -> None:
        now = time.monotonic()
        if now < self._next or not 0 < fraction < 1 or sys.stderr is None:
            return
        self._next = now + (0.2 if self._rewrites else 5)
        left = math.ceil((now - self._start) * (1 - fraction) / fraction)
        line = (
            f"{self._label}: {int(100 * fraction)}%, " + (f"{left} s" if left < 120 else f"{left // 60} min") + " left"
        )
        self._width = max(self._width, len(line))
        print(f"\r{line:{self._width}}" if self._rewrites else line + "\n", end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self._rewrites and self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)


@contextmanager
def showing(progress: Progress, label: str) -> Iterator[Callable[[float], object] | None]:
    """Gives the function that hears the fraction done. A caller's own function hears 1 when the work has succeeded."""
    if callable(progress):
        yield progress
        progress(1.0)
    elif progress:
        line = _ProgressLine(label)
        try:
            yield line
        finally:
            line.erase()
    else:
        yield None
