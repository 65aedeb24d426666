"""What the header of a user's own type prints."""

from ..catalog.types import Type
from ..config.custom import Aliased


def custom_type_context(type_: Type) -> dict[str, object]:
    assert type_.custom
    # A comment or a directive at an expression's end would swallow the semicolon.
    statements = {
        name: f"{text}\n    ;" if "//" in text or "#" in text else f"{text};"
        for name, text in type_.custom.expressions
    }
    aliased = type_.custom.cpp if isinstance(type_.custom, Aliased) else ""
    return {"header": type_.custom.header, "statements": statements, "aliased": aliased}
