"""Unpacks conda-forge packages: fetch_conda.py PREFIX SPEC...

Of their dependencies it takes only their own family, such as cuda-*; the system has the rest.
"""

import asyncio
import re
import sys
from pathlib import Path

import rattler


async def fetch(prefix: Path, specs: list[str]) -> None:
    cache = prefix.parent / "conda-cache"
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=cache),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    families = tuple(re.split("[-=]", spec)[0] for spec in specs)
    wanted = [record for record in records if record.name.normalized.startswith(families)]
    await rattler.install(wanted, prefix, cache_dir=cache, show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(Path(sys.argv[1]).absolute(), sys.argv[2:]))
