"""Unpacks conda-forge packages: fetch_conda.py [--platform NAME] PREFIX SPEC...

It leaves out the compiler's run-time libraries, so that programs keep using the system's.
"""

import argparse
import asyncio
import os
from pathlib import Path

import rattler

SYSTEM = ("libgcc", "libstdcxx", "libgomp", "_openmp")


async def fetch(prefix: Path, specs: list[str], platform: "rattler.Subdir | None") -> None:
    cache = prefix.parent / "conda-cache"
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=cache),
        platforms=[platform, "noarch"] if platform else None,
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    wanted = [record for record in records if not record.name.normalized.startswith(SYSTEM)]
    await rattler.install(wanted, prefix, cache_dir=cache, platform=platform, show_progress=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--platform", type=rattler.Subdir)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("specs", nargs="+")
    arguments = parser.parse_args()
    asyncio.run(fetch(arguments.prefix.absolute(), arguments.specs, arguments.platform))
    # rattler's threads sometimes crash an interpreter that is shutting down.
    os._exit(0)
