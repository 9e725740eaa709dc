"""What the module does to its process: importing, signals, forks, threads at exit, and extreme values."""

import contextlib
import os
import random
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import kiln
import pytest


def test_importing_opens_no_device_and_starts_no_thread(python):
    code = "import os, sys; print(len(os.listdir('/proc/self/task')), 'numpy' in sys.modules, *open('/proc/self/maps'))"
    threads, has_numpy, libraries = python(code).stdout.split(maxsplit=2)
    assert (threads, has_numpy) == ("1", "False")
    assert "libkiln" in libraries and "libcuda" not in libraries and "libnvrtc" not in libraries


@pytest.mark.parametrize("call", ["render(flame", "render_many([flame] * 3"])
def test_ctrl_c_stops_a_render_that_shows_progress(python, backend, call):
    code = f"import kiln\nflame = kiln.load('gasket.flame')[0]\nkiln.{call}, quality=1e10, backend='{backend.backend}')"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as process:
        assert "%, " in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().endswith("KeyboardInterrupt\n")


def test_a_stopped_render_goes_on_from_its_checkpoint(gasket, backend):
    def stop(fraction):
        if fraction > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kiln.render(gasket, quality=1e10, checkpoint="saved.kiln", backend=backend, progress=stop)
    picture = kiln.render(gasket, checkpoint="saved.kiln", histogram=True, backend=backend)
    assert picture.statistics.iterations == 0 and picture.histogram.counts.sum() > 20 * 64 * 64


def test_a_forked_child_renders_too(python):
    python("""
import multiprocessing, os, sys
def draw(flame):
    return kiln.render(flame, backend="cpu").encoded()
own, expected = kiln.Renderer("cpu"), draw(flame)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(draw, [flame] * 2) == [expected] * 2
if os.fork() == 0:
    try:
        kiln.render(flame, backend=own)
    except kiln.Error:
        sys.exit(7)
assert os.waitstatus_to_exitcode(os.wait()[1]) == 7
""")


@pytest.mark.parametrize("work", ["kiln.render(flame, quality=1e10, backend=BACKEND)", "kiln.random(tries=1)"])
def test_the_process_ends_cleanly_while_a_daemon_thread_works(python, backend, work):
    done = python(f"""
import threading, time
BACKEND = kiln.Renderer("{backend.backend}")
def work():
    while True:
        {work}
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
""")
    assert done.stderr == ""


def test_the_programs_are_installed_and_end_quietly_at_a_closed_pipe():
    folder = Path(sys.executable).parent
    assert subprocess.check_output([folder / "kiln", "--version"], text=True).split()[1] == kiln.__version__
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([folder / "kiln", "info", "--variations"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


EXTREMES = [
    0,
    -1,
    1e-300,
    0.5,
    2**31 - 1,
    -(2**31),
    1e300,
    -1e300,
    2**64,
    None,
    "",
    "\0<",
    "\ud800",
    (1e300,) * 2,
    (-1e300,) * 3,
]
REFUSALS = kiln.Error, ValueError, TypeError, TimeoutError


def use_in_every_way(flame, backend):
    """Returns how many uses were not refused."""
    start = time.monotonic()

    def give_up(_):
        if time.monotonic() - start > 0.3:
            raise TimeoutError

    uses = [
        lambda: kiln.render(flame, backend=backend, progress=give_up, memory=1 << 28),
        lambda: kiln.Movie(flame, length=4, time_samples=2, memory=1 << 28).render(
            1, backend=backend, progress=give_up
        ),
        lambda: kiln.parse(flame.xml())[0],
        lambda: kiln.interpolate(flame, flame.converted("fractorium"), 0.5),
        lambda: kiln.mutate(flame, 1, tries=1),
    ]
    done = 0
    for use in uses:
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(*REFUSALS):
            use()
            done += 1
    return done


@pytest.mark.parametrize("program", ["flam3", "jwildfire"])
def test_no_setting_crashes_the_process(gasket, program):
    gasket.camera.width = gasket.camera.height = gasket.camera.scale = 8
    gasket = gasket.converted(program)
    owners = [
        lambda flame: flame,
        lambda flame: flame.camera,
        lambda flame: flame.sampling,
        lambda flame: flame.filter,
        lambda flame: flame.tone,
        lambda flame: flame.layers[0],
        lambda flame: flame.xforms[0],
        lambda flame: flame.xforms[0].affine,
    ]
    done = 0
    for owner in owners:
        for name in [name for name in dir(owner(gasket)) if name[0] != "_"]:
            for value in EXTREMES:
                flame = gasket.copy()
                with contextlib.suppress(AttributeError, *REFUSALS):
                    setattr(owner(flame), name, value)
                    done += use_in_every_way(flame, "cpu")
    assert done > 1000


def test_no_parameter_crashes_the_process(gasket):
    gasket.camera.width = gasket.camera.height = gasket.camera.scale = 8
    gasket, chance, done = gasket.converted("jwildfire"), random.Random(1), 0
    for name in chance.sample(kiln.variations("jwildfire"), 60):
        flame = gasket.copy()
        xform = flame.add_xform({name: chance.choice([1, 1, 1e300])})
        for parameter in xform.parameters:
            with contextlib.suppress(*REFUSALS):
                if chance.random() < 0.3:
                    xform.parameters[parameter] = chance.choice(EXTREMES)
        done += use_in_every_way(flame, "cpu")
    assert done > 100
