"""Unpacks conda-forge packages: fetch_conda.py PREFIX SPEC...

It leaves out the compiler's run-time libraries, so that programs keep using the system's.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler

SYSTEM = ("libgcc", "libstdcxx", "libgomp", "_openmp")


async def fetch(prefix: Path, specs: list[str]) -> None:
    cache = prefix.parent / "conda-cache"
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=cache),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    wanted = [record for record in records if not record.name.normalized.startswith(SYSTEM)]
    await rattler.install(wanted, prefix, cache_dir=cache, show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(Path(sys.argv[1]).absolute(), sys.argv[2:]))
    # rattler's threads sometimes crash an interpreter that is shutting down.
    os._exit(0)
