"""Installs a conda environment file into a folder, on a machine that has no conda."""

import argparse
import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path

import rattler
import yaml


async def install(environment_file: Path, more_specs: list[str], prefix: Path, downloads: Path) -> None:
    environment = yaml.safe_load(environment_file.read_text())
    channels = [name for name in environment["channels"] if name != "nodefaults"]
    specs = [entry for entry in environment["dependencies"] if isinstance(entry, str)]
    records = await rattler.solve(
        channels,
        specs + more_specs,
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Downloading {len(records)} packages, {megabytes:.0f} MB", file=sys.stderr, flush=True)
    await rattler.install(records, prefix, cache_dir=downloads)

    for entry in environment["dependencies"]:
        if isinstance(entry, dict):
            pip = [str(prefix / "bin/python"), "-m", "pip", "install", "--quiet", "--root-user-action=ignore"]
            subprocess.run(pip + entry["pip"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("environment_file", type=Path)
    parser.add_argument("more_specs", nargs="*")
    options = parser.parse_args()
    # On the prefix's file system, packages are linked into it and not copied.
    with tempfile.TemporaryDirectory(dir=options.prefix.parent) as downloads:
        asyncio.run(install(options.environment_file, options.more_specs, options.prefix, Path(downloads)))


if __name__ == "__main__":
    main()
