"""Prints the version of CUDA that should be fetched for this machine's driver, or nothing if none should."""

from __future__ import annotations

import argparse
import ctypes
import re
import subprocess
import sys
from dataclasses import dataclass

OLDEST_ARCHITECTURE = 75
# By the major version of CUDA that the driver runs. Machine code from any minor version runs on all of its drivers.
TOOLKITS = {12: "12.8", 13: "13.0"}


@dataclass
class Driver:
    cuda_major: int
    architectures: list[int]  # 86 for sm_86; empty if the driver does not start.


def find_driver() -> Driver | None:
    try:
        library = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    version, count = ctypes.c_int(), ctypes.c_int()
    if library.cuDriverGetVersion(ctypes.byref(version)) != 0:
        return None
    if library.cuInit(0) == 0:
        library.cuDeviceGetCount(ctypes.byref(count))

    def attribute(number: int, device: int) -> int:
        value = ctypes.c_int()
        library.cuDeviceGetAttribute(ctypes.byref(value), number, device)
        return value.value

    capability_major, capability_minor = 75, 76  # CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_*
    cards = range(count.value)
    return Driver(
        version.value // 1000,
        [10 * attribute(capability_major, card) + attribute(capability_minor, card) for card in cards],
    )


def why_unusable(nvcc: str, driver: Driver) -> str:
    """Why the installed toolkit does not suit the driver and its cards; empty if it does."""
    if not nvcc:
        return "There is an NVIDIA driver, but no usable CUDA toolkit."
    release = re.search(r"release (\d+)", subprocess.check_output([nvcc, "--version"], text=True))
    if release and int(release[1]) > driver.cuda_major:
        return f"{nvcc} is of CUDA {release[1]}, and the driver runs only CUDA {driver.cuda_major}."
    known = subprocess.check_output([nvcc, "--list-gpu-code"], text=True).split()
    for architecture in driver.architectures:
        if architecture >= OLDEST_ARCHITECTURE and f"sm_{architecture}" not in known:
            return f"{nvcc} is older than the card (sm_{architecture})."
    return ""


def choose(nvcc: str, force: bool) -> tuple[str, str]:
    """The version to fetch, and what to tell the user. Either may be empty."""
    driver = find_driver()
    if driver is None:
        # The build is then for another machine, and the oldest toolkit runs on the most drivers.
        return TOOLKITS[min(TOOLKITS)] if force else "", ""
    version = TOOLKITS[min(max(driver.cuda_major, min(TOOLKITS)), max(TOOLKITS))]
    if force:
        return version, ""
    if driver.cuda_major < min(TOOLKITS):
        return "", "NVIDIA's driver is too old for Kiln, which will use the CPU. Update it to 525 or later."
    if driver.architectures and max(driver.architectures) < OLDEST_ARCHITECTURE:
        return "", "The GPU is older than the GTX 16 and RTX 20 cards, so Kiln will use the CPU."
    reason = why_unusable(nvcc, driver)
    return version if reason else "", reason


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvcc", help="the installed toolkit's compiler; empty if none works")
    parser.add_argument("--force", action="store_true", help="name a version even if none is needed")
    options = parser.parse_args()
    version, message = choose(options.nvcc, options.force)
    if message:
        print(message, file=sys.stderr)
    print(version)


if __name__ == "__main__":
    main()
