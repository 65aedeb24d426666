"""Reads a piece of the user's C++: an expression, or a header's name."""

import re

from ..errors import Location, quoted
from .cpp_names import header_fault
from .document import Node, Scalar
from .reader import Reader


def read_header(reader: Reader, node: Node | None) -> str:
    if (scalar := reader.scalar(node, "`header`")) is None:
        return ""
    text = re.sub(r'^<(.*)>$|^"(.*)"$', r"\1\2", scalar.text).replace("\\", "/")
    if fault := header_fault(text):
        remedy = "write it as in an #include, such as geo/sample.h"
        reader.report(scalar.at, f"the header {quoted(scalar.text)} {fault}", remedy)
    return text


def read_code(reader: Reader, node: Node | None, at: Location, wrong: str, remedy: str) -> str:
    """One expression. The other arguments are the error for one that is missing or unreadable."""
    scalar = reader.scalar(node, "an expression")
    expression = scalar.text.rstrip("; \n") if scalar else ""
    if not scalar or not expression or not re.sub(r"\s", "", expression).isprintable():
        reader.report(at, wrong, remedy)
    elif _comment_swallows_code(scalar):
        wrong = "YAML joins these lines, so the `//` comment would swallow the next one"
        reader.report(scalar.at, wrong, "write it as /* ... */, or use a `|` block")
    elif _has_a_second_statement(expression):
        wrong = "this is several statements, and only the first would count"
        remedy = "write one expression, or call a lambda: [&] { ...; return a; }()"
        reader.report(scalar.at, wrong, remedy)
    return "\n".join(expression.splitlines())


def _comment_swallows_code(expression: Scalar) -> bool:
    """Whether its comments have grown by the joining of its lines."""
    written = re.sub(r"/\*.*?\*/", "", "\n".join(expression.lines), flags=re.DOTALL)
    read = re.sub(r"/\*.*?\*/", "", expression.text, flags=re.DOTALL)
    # Spaces, quotes and backslashes don't count, since they may be YAML's own.
    in_written, in_read = (
        re.findall(r"[^\s\\'\"]", "".join(re.findall(r"//.*", text))) for text in (written, read)
    )
    return bool(expression.lines) and len(in_read) > len(in_written)


def _has_a_second_statement(expression: str) -> bool:
    code = re.sub(r"""//.*|(?s:/\*.*?\*/)|"(\\.|[^"\\])*"|'(\\.|[^'\\])'""", "", expression)
    depth = 0
    for character in code.rstrip("; \n"):
        depth += (character == "{") - (character == "}")
        # Between directives, each branch may end with its own semicolon.
        if character == ";" and depth == 0 and "#" not in code:
            return True
    return False
