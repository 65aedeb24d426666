"""Reads a custom type's `operations`."""

import re

from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS, atomic_operations
from ..catalog.types import Type
from ..errors import quoted
from .document import Node, Scalar
from .reader import Reader

_BITWISE = ("and", "or", "xor", "not")
# Built in only since 0.2, so a config may have an operation of its own by such a name.
_YIELDING_OPERATIONS = ("absmax", "add_ftz")


def read_expressions(
    reader: Reader, node: Node | None, shape: Type | None
) -> tuple[tuple[str, str], ...]:
    taken = dict.fromkeys((*BASIC_OPERATIONS, "update"), "an operation that every type has")
    taken["all"] = "the word for every operation"
    for name in atomic_operations(shape) if shape else ():
        if name not in _YIELDING_OPERATIONS:
            taken[OPERATIONS[name].cpp] = "an operation that comes with `like`"
    entries = reader.entries(node, "a custom type's `operations`")
    if entries and shape and not shape.is_word:
        wrong = f"an expression needs the whole value, and no atomic covers {shape.size} bytes"
        reader.report(entries[0][0].at, wrong, "remove `operations`, or make the type `like` f32x4")
    expressions = {}
    for key, value in entries:
        # The bitwise four keep their built-in names, although they are keywords.
        name = key.text.removeprefix("bit_") if key.text[4:] in _BITWISE else key.text
        if name.startswith("fetch_"):
            wrong = f"the operation name {quoted(name)} collides with the forms that fetch"
            reader.report(key.at, wrong, "leave out `fetch_`, since both forms are generated")
        cpp = OPERATIONS[name].cpp if name in _BITWISE else name
        named = reader.name(Scalar(key.at, cpp), "operation", taken)
        scalar = reader.scalar(value, "an expression")
        expression = scalar.text.rstrip("; \n") if scalar else ""
        if not expression or not re.sub(r"\s", "", expression).isprintable():
            remedy = 'write quoted C++ in the stored value `a` and the operand `b`, such as "a + b"'
            reader.report(
                key.at, f"the operation {quoted(name)} has no readable expression", remedy
            )
        elif scalar and _comment_swallows_code(scalar):
            wrong = "YAML joins these lines, so the `//` comment would swallow the next one"
            reader.report(scalar.at, wrong, "write it as /* ... */, or use a `|` block")
        elif _has_a_second_statement(expression):
            wrong = "this is several statements, and only the first would count"
            remedy = "write one expression, or call a lambda: [&] { ...; return a; }()"
            reader.report(value.at, wrong, remedy)
        if named:
            expressions[name] = "\n".join(expression.splitlines())
    return tuple(sorted(expressions.items()))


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
