"""Puts each header that users include between the macros that keep stricter warnings out."""

import re

_ONCE = "#pragma once\n"


def quieted(path: str, text: str, prefix: str) -> str:
    """The other headers are reached only through those, so they need no macros of their own."""
    if path.startswith(("api/", "detail/")):
        return text
    # Such as all.cuh, which names no variable and includes only headers that have the macros.
    if not re.search(r'#include (<|".*(api|detail)/)', text):
        return text
    include = f'#include "{"../" * path.count("/")}detail/platform/compiler.cuh"'
    begin = f"{_ONCE}\n{include}\n{prefix}BEGIN_HEADER\n"
    return f"{text.replace(_ONCE, begin, 1)}{prefix}END_HEADER\n"
