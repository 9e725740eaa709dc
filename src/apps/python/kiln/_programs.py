"""Starts the programs that the wheel holds."""

import os
import signal
import sys
from pathlib import Path

from ._environment import offer_nvrtc


def _exec(name: str) -> None:
    program = Path(__file__).parent / "bin" / name
    if not program.exists():
        sys.exit(
            f"{name} was left out of this build, for want of its libraries; see {program.parents[1]}/docs/python.md"
        )
    offer_nvrtc()
    # Python ignores these two, and a program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [name, *sys.argv[1:]])


def kiln() -> None:
    _exec("kiln")


def kiln_view() -> None:
    _exec("kiln-view")
