"""Whether the user's text is safe where it lands: as a C++ name, a type or an include.

Each check gives what is wrong, or nothing.
"""

import re
import sys
from functools import cache
from pathlib import Path

from ..catalog.types import TYPES

MAX_NAME = 64
TAKEN_NAMES = Path(__file__).with_name("taken_names.txt")

_KEYWORDS = """
alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
constinit continue decltype default delete do double dynamic_cast else enum explicit export extern
false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr
operator or or_eq private protected public register reinterpret_cast requires return short signed
sizeof static static_assert static_cast struct switch template this thread_local throw true try
typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
"""
KEYWORDS = frozenset(_KEYWORDS.split())
_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*"
_USED = "is a name that the headers use"


@cache
def taken_names() -> dict[str, frozenset[str]]:
    """By kind. Under a built-in type's name are the global names that stand for it."""
    _, *parts = re.split(r"\[(\w+)\]", TAKEN_NAMES.read_text(encoding="utf-8"))
    return {k: frozenset(names.split()) for k, names in zip(parts[::2], parts[1::2], strict=True)}


def _is_taken(text: str, *kinds: str) -> bool:
    return any(text in taken_names()[kind] for kind in kinds)


def is_reserved(text: str) -> bool:
    return "__" in text or bool(re.match(r"_[A-Z]", text))


def name_fault(text: str, what: str) -> str:
    """`what` is "namespace", "type", "operation", "region", or a class such as "layout"."""
    if not re.fullmatch(_IDENTIFIER, text):
        if re.search(r"[/\\]|\.\.", text):
            return "looks like a path"
        return "is not made of letters, digits and `_`, with no digit first"
    if text in KEYWORDS:
        return "is a C++ keyword"
    if is_reserved(text) or text.startswith("CUSMITH_"):
        return "is reserved for the compiler or for cusmith"
    if len(text) > MAX_NAME:
        return f"is over {MAX_NAME} characters long"
    names_a_file = what not in ("operation", "region")
    if sys.platform == "win32" and names_a_file and _is_device(text):
        return "can't be a file's name on Windows"
    # A type's name stands in C++ only as a part of longer ones.
    return "" if what == "type" else _clash(text, what)


def _is_device(text: str) -> bool:
    return bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)[1-9]", text.lower()))


def _clash(text: str, what: str) -> str:
    # A macro with parameters expands only before a bracket, which never follows a namespace.
    others = "test_macros" if what == "namespace" else "function_macros"
    if _is_taken(text, "macros", others) or text == "errno":
        return "is a macro of the C library or of CUDA"
    if what == "operation":
        return _USED if text in ("T", "Options") else ""
    if (what, text) == ("tile", "basic_tile"):
        return _USED
    if what == "region":
        return _USED if any(text == t.cpp and t.kind != "packed" for t in TYPES.values()) else ""
    # A namespace or a class hides the global name from the code around it.
    runtime = re.match(r"cuda[A-Z]", text) and _is_taken(text, "values", "types")
    return _USED if runtime or _is_taken(text, "used") or text == "std" else ""


def outermost_namespace_fault(text: str) -> str:
    if text in ("main", "cuda") or _is_taken(text, "values", "types", "test_globals"):
        return "is a global name of the C library or of CUDA"
    return ""


def user_namespace(namespace: str) -> str:
    """Where the config's own C++ stands: outside `namespace`, whose names could hide the user's.
    No name starts with a digit, so a::b and a_b get different ones."""
    return "cusmith_user_" + namespace.replace("_", "_0").replace("::", "_")


def type_fault(text: str) -> str:
    """A qualified name, perhaps with template arguments."""
    outer = text
    for _ in range(8):
        outer = re.sub(r"<[\w\s:,-]*>", "", outer, flags=re.ASCII)
    if len(text) > 200 or not re.fullmatch(rf"(::)?{_IDENTIFIER}(::{_IDENTIFIER})*", outer):
        return "is not the name of a C++ type"
    if KEYWORDS.intersection(outer.split("::")):
        return "is a C++ keyword"
    if _is_taken(outer.removeprefix("::"), "values"):
        return "is a function or a value of the C library or of CUDA"
    return ""


def built_in_named(cpp: str) -> str | None:
    """The built-in type that this C++ name stands for."""
    bare = re.sub(r"^(cuda::)?std::(?=\w+_t$)", "", cpp)
    for name, type_ in TYPES.items():
        if type_.kind != "packed" and bare in (*type_.spellings, *taken_names().get(name, ())):
            return name
    return None


def header_fault(text: str) -> str:
    if not text.isprintable() or re.search(r"""[<>"'*?]|//""", text):
        return "holds a character that can't stand in an #include"
    if not text or re.match(r"/|[A-Za-z]:", text) or ".." in text.split("/"):
        return "is not a path below an include folder"
    return ""
