"""Gives the headers' macros a prefix of the output's own.

Macros are global, yet outputs of any namespaces and releases can share a source file. So where a
template writes CUSMITH_FUNCTION, the output of `acme::gpu` has acme_gpu_FUNCTION. A macro that
the headers don't define, such as CUSMITH_CHECKED, keeps its name.
"""

import re
from functools import cache

from ..places import TEMPLATES


def macro_prefix(namespace: str) -> str:
    """It differs for any two namespaces, and from a user's macros in capitals."""
    names = namespace.split("::")
    # The lengths tell `a_b` from `a::b`, since no name starts with a digit.
    lengths = [str(len(name)) for name in names] if re.search("[A-Z_]", namespace) else []
    return "_".join([*names, *lengths, ""])


def with_prefix(source: str, prefix: str) -> str:
    """`source` is a template's own text, with none of the user's in it yet."""

    def renamed(line: str) -> str:
        new = _own_macros().sub(prefix, line)
        # A macro's backslashes stay in their column.
        return f"{new[:-1].rstrip():{len(line) - 2}} \\" if line.endswith(" \\") else new

    return re.sub(r"(?m)^.*CUSMITH_.*", lambda match: renamed(match[0]), source)


@cache
def _own_macros() -> re.Pattern[str]:
    """Matches the prefix of each. The names of the features' macros come from the catalog."""
    headers = [*TEMPLATES.glob("runtime/include/**/*.cuh"), *TEMPLATES.rglob("*.cuh.j2")]
    text = "".join(path.read_text(encoding="utf-8") for path in headers)
    names = sorted(set(re.findall(r"#define CUSMITH_(\w+)", text)))
    return re.compile(rf"\bCUSMITH_(?=HAS_|NEEDS_|(?:{'|'.join(names)})\b)")
