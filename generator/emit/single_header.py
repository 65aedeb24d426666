"""Joins headers into one that needs no include folder."""

import hashlib
import posixpath
import re
from functools import cache

_INCLUDE = re.compile(r'^#\s*include "(.+?)".*$', flags=re.MULTILINE)


def single_header(files: dict[str, str], top: str) -> str:
    """`top`, with the text of each file in place of its #include."""

    def included(path: str, name: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), name))

    @cache
    def guard(path: str) -> str:
        """Named by the text, so that two such headers share what is the same and no more."""
        parts = [guard(included(path, name)) for name in _INCLUDE.findall(files[path])]
        digest = hashlib.sha256("".join([files[path], *parts]).encode()).hexdigest()
        return f"CUSMITH_FILE_{digest[:16].upper()}"

    def expand(path: str, present: set[str]) -> list[str]:
        present.add(path)
        lines = [f"#ifndef {guard(path)}", f"#define {guard(path)}"]
        # The files that are sure to be there, in each open #if. One that came only under a
        # condition is repeated where it is needed again, and its guard keeps the copies apart.
        branches = [present]
        for line in files[path].splitlines():
            if match := _INCLUDE.match(line):
                if (target := included(path, match[1])) not in branches[-1]:
                    lines += expand(target, branches[-1])
                continue
            if re.match(r"\s*#\s*(elif|else|endif)", line):
                branches.pop()
            if re.match(r"\s*#\s*(if|elif|else)", line):
                branches.append(set(branches[-1]))
            if line != "#pragma once":
                lines.append(line)
        return [*lines, f"#endif  // {path}", ""]

    return re.sub(r"\n{3,}", "\n\n", "\n".join(expand(top, set())))
