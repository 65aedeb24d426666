"""Reads a custom type's `operations`, and `custom_operations`."""

from dataclasses import replace

from ..catalog.expressions import Expression
from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS
from ..catalog.reducers import ARG_OPERATIONS
from ..errors import quoted
from .code import read_code, read_header
from .document import Mapping, Node, Scalar
from .reader import Reader

_BITWISE = ("and", "or", "xor", "not")
OPERATION_KEYS = ("expression", "identity", "settles", "samples", "equal", "header")
_UNNAMED = Expression("", (), "the config's expression")


def taken_operations() -> dict[str, str]:
    taken = dict.fromkeys((*BASIC_OPERATIONS, "update"), "an operation that every type has")
    return taken | {"all": "the word for every operation"}


def read_operations(reader: Reader, keys: dict[str, Node]) -> dict[str, Expression]:
    """From the keys of a custom type, whose `samples` and `equal` serve all its operations."""
    shared = _with_tests(reader, keys, _UNNAMED)
    taken = taken_operations()
    found = {}
    for key, node in reader.entries(keys.get("operations"), "a custom type's `operations`"):
        own = operation_keys(reader, key, node, OPERATION_KEYS)
        if expression := read_operation(reader, key, own, taken, shared):
            found[expression.name] = expression
    return found


def operation_keys(
    reader: Reader, key: Scalar, node: Node, known: tuple[str, ...]
) -> dict[str, Node]:
    """A plain expression stands for `{expression: …}`. So does C++ in braces that lacks its quotes,
    which YAML takes for keys without values, so that its error says to quote it."""
    if isinstance(node, Mapping) and any(reader.items(value) for _, value in node.entries):
        return reader.keys(node, f"the operation {quoted(key.text)}", known)
    return {"expression": node}


def read_operation(
    reader: Reader,
    key: Scalar,
    keys: dict[str, Node],
    taken: dict[str, str],
    shared: Expression = _UNNAMED,
) -> Expression | None:
    # The bitwise four keep their built-in names, although they are keywords.
    name = key.text.removeprefix("bit_") if key.text[4:] in _BITWISE else key.text
    if name.startswith("fetch_"):
        wrong = f"the operation name {quoted(name)} collides with the forms that fetch"
        reader.report(key.at, wrong, "leave out `fetch_`, since both forms are generated")
    cpp = OPERATIONS[name].cpp if name in _BITWISE else name
    named = reader.name(Scalar(key.at, cpp), "operation", taken)
    wrong = f"the operation {quoted(name)} has no readable expression"
    remedy = 'write quoted C++ in the stored value `a` and the operand `b`, such as "a + b"'
    text = read_code(reader, keys.get("expression"), key.at, wrong, remedy)
    start = _optional_code(reader, keys, "identity", '"0"')
    if start and name in ARG_OPERATIONS:
        wrong = f"an operation with an identity can't be named {name}, which scatter_arg uses"
        reader.report(key.at, wrong, "rename it")
    made = replace(
        _with_tests(reader, keys, shared),
        name=name,
        text=text,
        start=start,
        settles=reader.switch(keys.get("settles"), "`settles`", default=False),
        header=read_header(reader, keys.get("header")),
        at=key.at,
    )
    return made if named else None


def _with_tests(reader: Reader, keys: dict[str, Node], shared: Expression) -> Expression:
    remedy = 'write a value as quoted C++, such as "geo::Sample{1, 2}"'
    samples = tuple(
        read_code(reader, item, item.at, "this sample is not readable", remedy)
        for item in reader.items(keys.get("samples"))
    )
    equal = _optional_code(reader, keys, "equal", '"fabs(a - b) < 1e-6"')
    return replace(shared, samples=samples or shared.samples, equal=equal or shared.equal)


def _optional_code(reader: Reader, keys: dict[str, Node], key: str, example: str) -> str:
    if key not in keys:
        return ""
    remedy = f"write quoted C++, such as {example}"
    return read_code(reader, keys[key], keys[key].at, f"`{key}` has no readable expression", remedy)
