"""Reads `custom_operations`."""

from ..errors import quoted
from .document import Node
from .expressions import OPERATION_KEYS, operation_keys, read_operation, taken_operations
from .reader import Reader
from .types import TypeTable


def read_custom_operations(reader: Reader, types: TypeTable, node: Node | None) -> None:
    """Adds each to the expressions of its types."""
    taken = taken_operations()
    for key, entry in reader.entries(node, "`custom_operations`"):
        keys = operation_keys(reader, key, entry, ("types", *OPERATION_KEYS))
        expression = read_operation(reader, key, keys, taken)
        if not reader.items(keys.get("types")):
            remedy = 'write it as {types: [f32], expression: "a + b"}'
            reader.report(key.at, f"the operation {quoted(key.text)} has no `types`", remedy)
        for type_, at in types.resolve_all(keys.get("types")):
            own = types.expressions.setdefault(type_.name, {})
            if type_.kind in ("pointer", "aggregate"):
                remedy = "put it in a struct of your own, under `custom_types`"
                reader.report(at, f"{type_.name} can't have a custom operation", remedy)
            elif expression and expression.name.lower() in map(str.lower, own):
                wrong = f"{type_.name} already has an operation {quoted(key.text)}"
                reader.report(at, wrong, "remove one of the two")
            elif expression:
                own[expression.name] = expression
