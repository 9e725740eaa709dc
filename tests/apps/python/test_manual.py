"""Runs each Python example of the manual and the README, in a folder with a pack of flames."""

import re
import shutil
from pathlib import Path

import kiln
import pytest

PAGES = kiln.MANUAL / "python.md", kiln.MANUAL.parent / "README.md"
EXAMPLES = [code for page in PAGES for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)]


def test_the_manual_has_examples_and_names_everything():
    assert len(EXAMPLES) >= 8
    assert [name for name in kiln.__all__ if name not in PAGES[0].read_text()] == []
    assert [name for name in kiln.RenderOptions.__annotations__ if f"`{name}`" not in PAGES[0].read_text()] == []


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs(code):
    for library in re.findall(r"^import (torch|cupy)", code, re.MULTILINE):
        pytest.importorskip(library)
    if ".mp4" in code and not shutil.which("ffmpeg"):
        pytest.skip("there is no ffmpeg")
    kiln.Pack(kiln.load(file)[0] for file in sorted(kiln.EXAMPLES.glob("*.flame"))).save("pack.flame")
    # An example that does not import the module goes on from the first.
    known = {} if "import kiln" in code else {"kiln": kiln, "flame": kiln.load("pack.flame")[3]}
    exec(code, known)
    for name in re.findall(r'save\("([^"]+)"', code):
        assert Path(name).stat().st_size > 100
