"""Times the installed module: importing it, a warm render against the C++ library's, and many small pictures."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

import kiln
import numpy


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def spread(seconds):
    return f"{1000 * statistics.median(seconds):.2f} ms ({1000 * min(seconds):.2f} to {1000 * max(seconds):.2f})"


def time_import():
    code = "import time; start = time.perf_counter(); import kiln; print(time.perf_counter() - start)"
    print("import kiln:", spread([float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5)]))


def time_warm(options):
    file = kiln.EXAMPLES / "ember.flame"
    flame = kiln.load(file)[0]
    command = [options.library_bench, file, str(options.quality), str(options.runs)]
    in_cpp = [float(line) for line in subprocess.check_output(command).split()]
    print("1080p from C++:", spread(in_cpp))

    def render():
        return kiln.render(flame, size=(1920, 1080), quality=options.quality, progress=False)

    render()
    for label, work in ("as a NumPy array", lambda: numpy.asarray(render())), ("left on the device", render):
        seconds = [timed(work)[0] for _ in range(options.runs)]
        ratio = statistics.median(seconds) / statistics.median(in_cpp)
        print(f"1080p from Python, {label}: {spread(seconds)}, {ratio:.3f} of C++'s")


def time_many(options):
    if options.pack:
        flames = kiln.load(options.pack)[: options.count]
    else:
        seconds, flames = timed(lambda: kiln.random_many(options.count, seed=0, progress=False))
        print(f"making {len(flames)} random flames: {seconds:.2f} s")
    # The time includes opening the device, and reading every picture into the host's memory.
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        start = time.perf_counter()
        renderer = kiln.Renderer(threads=options.threads)
        pictures = kiln.render_many(flames, size=(256, 256), quality=200, backend=renderer, progress=False)
        arrays = [numpy.asarray(picture) for picture in pictures]
        seconds = time.perf_counter() - start
    del os.environ["XDG_CACHE_HOME"]
    counts = [picture.statistics for picture in pictures]
    print(
        f"{len(arrays)} at 256x256 and quality 200 from an empty kernel cache: {seconds:.2f} s;",
        f"{sum(each.lost for each in counts)} lost, {sum(each.specialised for each in counts)} compiled,",
        f"each iterated for {spread([each.iterate_seconds for each in counts])} on {renderer.device_name}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["import", "many", "warm"])
    parser.add_argument("--library-bench", default="build/kiln-library-bench")
    parser.add_argument("--quality", type=float, default=2000)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--pack", help="takes the small pictures' flames from this file")
    parser.add_argument("--threads", type=int, default=0, help="the pictures to render at once")
    options = parser.parse_args()
    if options.only in (None, "import"):
        time_import()
    if options.only in (None, "many"):
        time_many(options)
    if options.only in (None, "warm"):
        time_warm(options)


if __name__ == "__main__":
    main()
