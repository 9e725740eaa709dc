"""Where the libraries are that come in other wheels."""

import importlib.util
import os


def offer_nvrtc() -> None:
    """Tells Kiln's C++ code the folder of NVIDIA's NVRTC wheel, which the extra `cuda` installs."""
    package = importlib.util.find_spec("nvidia")
    for root in (package and package.submodule_search_locations) or ():
        folder = os.path.join(root, "cu13", "lib")
        if os.path.exists(os.path.join(folder, "libnvrtc.so.13")):
            os.environ.setdefault("KILN_NVRTC_FOLDER", folder)
