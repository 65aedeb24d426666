"""Puts each header that users include between the macros of detail/platform/warnings.cuh."""

_ONCE = "#pragma once\n"


def quieted(path: str, text: str, prefix: str) -> str:
    """The other headers are reached only through those, so they need no macros of their own."""
    if path.startswith(("api/", "detail/")):
        return text
    include = f'#include "{"../" * path.count("/")}detail/platform/warnings.cuh"'
    begin = f"{_ONCE}\n{include}\n{prefix}BEGIN_HEADER\n"
    return f"{text.replace(_ONCE, begin, 1)}\n{prefix}END_HEADER\n"
