"""From a config to its headers, for Python programs and the command line.

The generator proper is imported only when it is needed, since that takes many times as long as a
cached call.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .config.source import Source, source_of
from .errors import Problems
from .output import cache

if TYPE_CHECKING:
    from .planning import Plan

ConfigLike = str | os.PathLike[str] | Mapping[str, Any]


def get_include(config: ConfigLike) -> str:
    """Gives the folder for `-I` that holds the headers of `config`, a YAML file's path or a dict.

    The folder lies in a cache, and its name changes whenever its contents do, so a compiler's cache
    never takes old headers for new ones. Raises ConfigError for a bad config.
    """
    source = source_of(config)
    folder, _ = cache.entry(b"include " + source.key, lambda: headers_of(plan_of(source)))
    return str(folder)


def header(config: ConfigLike) -> str:
    """Gives all the headers of `config`, a YAML file's path or a dict, as one text.

    Raises ConfigError for a bad config.
    """
    source = source_of(config)
    name = "all.cuh"
    _, files = cache.entry(b"header " + source.key, lambda: {name: one_header(plan_of(source))})
    return files[name].decode()


def load_plan(path: Path) -> "Plan":
    """Raises ConfigError with every mistake in the config, found by reading or by planning."""
    return plan_of(source_of(path))


def one_header(plan: "Plan") -> str:
    from .emit.single_header import single_header

    return single_header(headers_of(plan), f"{plan.config.namespace.replace('::', '/')}/all.cuh")


def plan_of(source: Source) -> "Plan":
    from .config.read import read_config
    from .planning import make_plan

    problems = Problems(source.name)
    plan = make_plan(read_config(source, problems), problems)
    problems.raise_any()
    return plan


def headers_of(plan: "Plan") -> dict[str, str]:
    from dataclasses import replace

    from .emit import output_files

    files = output_files(replace(plan, config=replace(plan.config, tests=False))).items()
    return {p.removeprefix("include/"): text for p, text in files if p.startswith("include/")}
