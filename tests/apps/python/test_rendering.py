import gc
import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import kiln
import numpy
import pytest


def program(*arguments):
    return subprocess.run([Path(sys.executable).with_name("kiln"), *arguments], capture_output=True, check=True).stdout


def test_a_picture_is_the_programs(gasket, backend):
    gasket.save("gasket.flame")
    flags = "--size", "80x48", "--seed", "3", "--backend", backend.backend, "--stats", "stats.json"
    program("render", "gasket.flame", "-o", "theirs.png", *flags)
    picture = kiln.render(kiln.load("gasket.flame")[0], size=(80, 48), seed=3, backend=backend)
    picture.save("ours.png")
    assert Path("ours.png").read_bytes() == Path("theirs.png").read_bytes() == picture.encoded()
    assert picture.statistics.deposits == json.loads(Path("stats.json").read_text())["deposits"] > 0


@pytest.mark.parametrize(("depth", "kind", "white"), [(8, "uint8", 255), (16, "uint16", 65535), ("half", "float16", 1)])
def test_an_array_is_the_pictures_own_memory(gasket, backend, depth, kind, white):
    gasket.tone.background = 1, 0, 0
    picture = kiln.render(gasket, size=(80, 64), fit="height", depth=depth, backend=backend)
    array = numpy.asarray(picture)
    assert (array.shape, array.dtype, array.flags.writeable) == ((64, 80, 4), kind, False)
    assert numpy.shares_memory(array, numpy.asarray(picture))
    assert numpy.shares_memory(array, numpy.from_dlpack(picture, device="cpu"))
    assert not numpy.shares_memory(array, numpy.array(picture))
    del picture
    gc.collect()
    assert array[0, -1].tolist() == pytest.approx([white, 0, 0, white], rel=0.01)


def test_the_lossless_modes_give_one_histogram(gasket, backend):
    gasket.xforms[0].opacity = 0.5
    pictures = [kiln.render(gasket, mode=mode, histogram=True, backend=backend) for mode in ("packed", "tiled", "racy")]
    assert [picture.statistics.mode for picture in pictures] == ["packed", "tiled", "racy"]
    assert numpy.array_equal(pictures[0].histogram, pictures[1].histogram)
    for picture in pictures:
        assert picture.histogram.counts.sum() == picture.statistics.deposits - picture.statistics.lost > 0
        assert numpy.shape(picture.histogram)[2] == len(picture.histogram.channels) == 6
    assert pictures[0].statistics.lost == 0


def test_a_histograms_units_give_mean_colours(gasket, backend):
    gasket.palette = [(1, 0.4, 0)]
    histogram = kiln.render(gasket, histogram=True, backend=backend).histogram
    red, green, blue, count = numpy.asarray(histogram).sum(axis=(0, 1))
    assert numpy.array([red, green, blue]) * histogram.colour_unit / count == pytest.approx([1, 0.4, 0], abs=0.002)


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_dlpack_gives_the_memory_where_it_was_rendered(gasket, backend, library):
    if library == "cupy" and backend.backend == "cpu":
        pytest.skip("CuPy takes only a GPU's arrays")
    module = pytest.importorskip(library)

    def address(array):
        return array.data_ptr() if library == "torch" else array.data.ptr

    with kiln.Renderer(backend.backend) as renderer:
        picture = kiln.render(gasket, histogram=True, backend=renderer)
    sources = [picture, picture.histogram]
    arrays = [module.from_dlpack(source) for source in sources]
    assert all(("cuda" in str(array.device).lower()) == (backend.backend == "cuda") for array in arrays)
    # A copy through the host would be at a new address each time.
    assert [address(module.from_dlpack(source)) for source in sources] == [address(array) for array in arrays]
    expected = [numpy.asarray(source).tolist() for source in sources]
    del picture, sources
    gc.collect()
    kiln.render(gasket, seed=1, histogram=True, backend=backend)
    assert [array.tolist() for array in arrays] == expected


def test_a_picture_in_strips_is_the_same(gasket, backend):
    whole = kiln.render(gasket, width=1024, quality=1, backend=backend)
    cut = kiln.render(gasket, width=1024, quality=1, memory=40 << 20, backend=backend)
    assert numpy.array_equal(whole, cut) and cut.__dlpack_device__() == whole.__dlpack_device__()
    assert "dltensor" in repr(cut.__dlpack__())
    with pytest.raises(kiln.Error, match="in one strip"):
        kiln.render(gasket, width=1024, quality=1, memory=40 << 20, histogram=True, backend=backend)


def test_many_give_what_each_gives_alone(backend):
    flames = [kiln.load(file)[0] for file in sorted(kiln.EXAMPLES.glob("*.flame"))] * 3
    heard = []
    pictures = kiln.render_many(iter(flames), size=(64, 40), quality=30, backend=backend, progress=heard.append)
    assert heard == sorted(heard) and heard[-1] == 1
    for flame, picture in zip(flames, pictures, strict=True):
        assert picture.encoded() == kiln.render(flame, size=(64, 40), quality=30, backend=backend).encoded()
    assert kiln.render_many([], backend=backend) == []


def test_many_fail_at_once_or_go_on(gasket, backend):
    with pytest.raises(kiln.Error, match="no xforms"):
        kiln.render_many([gasket, kiln.Flame()], quality=1e9, backend=backend)
    with pytest.warns(kiln.KilnWarning, match="flame 1 has no picture: .*no xforms"):
        pictures = kiln.render_many([gasket, kiln.Flame(), gasket], errors="warn", backend=backend)
    assert [picture is None for picture in pictures] == [False, True, False]


def test_faults_are_exceptions_and_warnings_name_the_callers_line(gasket):
    Path("odd.flame").write_text(gasket.xml().replace("linear=", "no_such_thing=", 1))
    odd = kiln.load("odd.flame")[0]
    with pytest.raises(kiln.Error, match="odd.flame:2: Kiln does not support no_such_thing; ignore_unknown=True"):
        kiln.render(odd)
    with pytest.warns(kiln.KilnWarning, match="no_such_thing") as heard:
        picture = kiln.render(odd, ignore_unknown=True, backend="cpu")
    assert (heard[0].filename, str(heard[0].message)) == (__file__, picture.warnings[0])
    for options, kind, message in [
        ({"qualty": 1}, TypeError, "no option 'qualty'"),
        ({"quality": 0}, ValueError, "above 0"),
        ({"size": 100}, TypeError, "a width and a height"),
        ({"size": (10.5, 3)}, TypeError, "width must be a whole number"),
        ({"size": (2**31, 3)}, ValueError, "width must be from"),
        ({"width": 70_000}, kiln.Error, "past the limit"),
        ({"mode": "fast"}, ValueError, "one of atomic, racy, packed, tiled, auto, got"),
        ({"backend": "opencl"}, ValueError, "one of cuda, cpu, auto"),
    ]:
        with pytest.raises(kind, match=message):
            kiln.render(gasket, **options)


def test_other_threads_run_and_may_edit_during_a_render(gasket, backend):
    expected = kiln.render(gasket, backend=backend).encoded()
    edited = threading.Event()

    def edit():
        gasket.xforms.clear()
        edited.set()

    def progress(_):
        threading.Timer(0.03, edit).start()
        if edited.is_set():
            raise LookupError

    flame = gasket.copy()
    with pytest.raises(LookupError):
        kiln.render(gasket, quality=1e10, backend=backend, progress=progress)
    found = []
    threads = [
        threading.Thread(target=lambda: found.append(kiln.render(flame, backend=backend).encoded())) for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [expected] * 4


def test_a_movie_has_the_programs_frames(gasket, backend):
    gasket.save("gasket.flame")
    flags = "--loop", "--length", "4", "--time-samples", "5", "--backend", backend.backend
    program("animate", "gasket.flame", "-o", "frames", *flags)
    movie = kiln.Movie(kiln.load("gasket.flame"), length=4, time_samples=5)
    assert [movie.render(frame, backend=backend).encoded() for frame in movie.frames] == [
        file.read_bytes() for file in sorted(Path("frames").glob("*.png"))
    ]
    assert tuple(movie.flame(1).xforms[0].affine) == pytest.approx([0, -0.5, 0, 0.5, 0, 0], abs=1e-9)
    with pytest.raises(IndexError):
        movie.render(4)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="there is no ffmpeg")
def test_a_movie_is_saved_as_a_video(gasket, backend):
    kiln.Movie([gasket, gasket], length=2, time_samples=1).save("loop.gif", backend=backend)
    assert Path("loop.gif").read_bytes().startswith(b"GIF89a")


def test_a_notebook_is_shown_pictures(gasket):
    for shown, size in (gasket, 480), (kiln.render(gasket), 64):
        png = shown._repr_png_()
        assert png.startswith(b"\x89PNG") and int.from_bytes(png[16:20]) == size
    assert kiln.Flame()._repr_png_() is None
    assert kiln.Pack([gasket, kiln.Flame(), gasket])._repr_html_().count("<img") == 2
