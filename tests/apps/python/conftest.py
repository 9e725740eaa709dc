"""These tests use the installed wheel. A test that takes `backend` runs on the CPU, and on the GPU if there is one."""

import subprocess
import sys
from pathlib import Path

import kiln
import pytest


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def backend(request):
    try:
        return kiln.Renderer(request.param)
    except kiln.Error as error:
        pytest.skip(str(error))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def gasket():
    """Fills the unit square's lower left half, which is the whole frame."""
    flame = kiln.Flame(name="gasket")
    for colour, (x, y) in enumerate([(0, 0), (0.5, 0.5), (0, 0.5)]):
        flame.add_xform(affine=(0.5, 0, x, 0, 0.5, y), colour=colour / 2)
    flame.camera.width = flame.camera.height = flame.camera.scale = 64
    flame.camera.centre = 0.5, 0.5
    flame.sampling.quality, flame.sampling.supersample = 20, 1
    return flame


@pytest.fixture
def python(gasket):
    """Runs a program that finds the gasket in `flame`, and returns its output."""
    Path("gasket.flame").write_text(gasket.xml())

    def run(code, status=0):
        start = "import kiln, warnings\nwarnings.simplefilter('ignore')\nflame = kiln.load('gasket.flame')[0]\n"
        done = subprocess.run([sys.executable, "-c", start + code], capture_output=True, text=True, timeout=120)
        assert done.returncode == status, done.stderr
        return done

    return run
