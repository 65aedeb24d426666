"""Keeps a project's stricter warnings out of the headers, as the toolkit's are kept out of its own.

No choice of names could satisfy -Wshadow, since any of them may be a global of the user's.
"""

_ONCE = "#pragma once\n"
_BEGIN = """
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif
"""
_END = """
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
"""


def quieted(path: str, text: str) -> str:
    """Only a header that users include needs it, as it covers those that it includes."""
    if path.startswith(("api/", "detail/")):
        return text
    return text.replace(_ONCE, _ONCE + _BEGIN, 1) + _END
