"""Whether the user's text is safe where it lands: as a C++ name, a type or an include.

Each check gives what is wrong, or nothing.
"""

import re

MAX_NAME = 64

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
# The compiler or the headers that nvcc always includes define these.
_MACROS = frozenset(
    (
        "linux",
        "unix",
        "assert",
        "errno",
        "offsetof",
        "stdin",
        "stdout",
        "stderr",
        "NULL",
        "EOF",
        "NAN",
    )
)
_IN_HEADERS = ("float2", "double2", "Options")
_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*"


def name_fault(text: str) -> str:
    if not re.fullmatch(_IDENTIFIER, text):
        return "looks like a path" if re.search(r"[/\\]|\.\.", text) else "is no C++ identifier"
    if text in KEYWORDS:
        return "is a C++ keyword"
    if text in _MACROS or text.startswith("CUSMITH_"):
        return "is a macro's name"
    if text in _IN_HEADERS:
        return "is a name that the headers use"
    if "__" in text or re.match(r"_[A-Z]", text):
        return "is reserved for the compiler"
    if len(text) > MAX_NAME:
        return f"is over {MAX_NAME} characters long"
    return ""


def type_fault(text: str) -> str:
    """A qualified name, perhaps with template arguments."""
    outer = text
    for _ in range(8):
        outer = re.sub(r"<[\w\s:,-]*>", "", outer, flags=re.ASCII)
    if len(text) > 200 or not re.fullmatch(rf"(::)?{_IDENTIFIER}(::{_IDENTIFIER})*", outer):
        return "is not the name of a C++ type"
    if KEYWORDS.intersection(outer.split("::")):
        return "is a C++ keyword"
    return ""


def header_fault(text: str) -> str:
    if not text.isprintable() or re.search(r"""[<>"'*?]|//""", text):
        return "holds a character that can't stand in an #include"
    if not text or re.match(r"/|[A-Za-z]:", text) or ".." in text.split("/"):
        return "is not a path below an include folder"
    return ""
