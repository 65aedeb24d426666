"""Whether the user's text is safe where it lands: as a C++ name, a type or an include.

Each check gives what is wrong, or nothing. Most clashes with the C library's and the toolkit's
names are left to the compiler, which knows them all and points at the name.
"""

import re
import sys

from ..catalog.types import TYPES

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
_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*"
_USED = "is a name that the headers use"
# Macros that look like ordinary names, so that the compiler's error would puzzle.
_MACROS = ("linux", "unix", "errno")
# Global names in the headers, which a namespace or a class of the same name would hide.
_GLOBALS = (
    "std", "threadIdx", "blockIdx", "blockDim", "gridDim", "dim3",
    "float2", "float3", "float4", "double2", "uint2", "uint4",
)  # fmt: skip
PUBLIC_NAMES = """
detail testing op atomic order scope shared wmma reducer block_reducer make_reducer arg_min arg_max
exact_sum fixed_sum fixed_scale block_appender scatter scatter_arg scatter_plan scatter_options
scatter_scratch_bytes scatter_release_scratch initial terms gather weighted aligned_buffer
aligned_size_t basic_tile whole_pieces load_fragment copy warp_copy block_copy block_copy_async
block_copy_wait block_load block_load_async block_store has_atomic has_reducer has_scatter is_native
has_native_host_atomics reinterpret as_word word_address size_in_bits warp_size full_warp_mask
lane_mask_t native_word_t promoted_size_t grid_dimension_t grid_block_dimension_t
""".split()  # noqa: SIM905
# The usual other names of built-in types, besides those such as int32_t.
_ALIASES = {
    "half": "f16", "half2": "f16x2", "nv_bfloat16": "bf16", "nv_bfloat162": "bf16x2",
    "cuComplex": "c64", "cuFloatComplex": "c64", "cuDoubleComplex": "c128",
    "uint": "u32", "size_t": "u64", "ptrdiff_t": "i64",
}  # fmt: skip


def is_reserved(text: str) -> bool:
    return "__" in text or bool(re.match(r"_[A-Z]", text))


def name_fault(text: str, what: str) -> str:
    """`what` is "namespace", "type", "operation", "region", "field", or a kind of class."""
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
    names_a_file = what not in ("operation", "region", "field")
    if sys.platform == "win32" and names_a_file and _is_device(text):
        return "can't be a file's name on Windows"
    # A type's name stands in C++ only as a part of longer ones.
    return "" if what == "type" else _clash(text, what)


def _is_device(text: str) -> bool:
    return bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)[1-9]", text.lower()))


def _clash(text: str, what: str) -> str:
    if text in _MACROS:
        return "is a macro of the compiler or of the C library"
    if what == "operation":
        return _USED if text in ("T", "Options") else ""
    if (what, text) == ("tile", "basic_tile"):
        return _USED
    if what in ("region", "field"):
        return _USED if any(text == t.cpp and t.kind != "packed" for t in TYPES.values()) else ""
    return _USED if text in _GLOBALS else ""


def aggregate_fault(text: str) -> str:
    """Its struct stands in the generated namespace, beside what the headers declare there."""
    return name_fault(text, "aggregate") or _USED * (text in PUBLIC_NAMES)


def outermost_namespace_fault(text: str) -> str:
    return "is a global name of C++ or of CUDA" if text in ("main", "cuda") else ""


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
    return ""


def built_in_named(cpp: str) -> str | None:
    """The built-in type that this C++ name stands for."""
    bare = re.sub(r"^(cuda::)?std::(?=\w+_t$)", "", cpp)
    if sized := re.fullmatch(r"(u?)int(8|16|32|64)_t", bare):
        return f"{sized[1] or 'i'}{sized[2]}"
    spelt = (name for name, t in TYPES.items() if t.kind != "packed" and bare in t.spellings)
    return next(spelt, _ALIASES.get(bare))


def header_fault(text: str) -> str:
    if not text.isprintable() or re.search(r"""[<>"'*?]|//""", text):
        return "holds a character that can't stand in an #include"
    if not text or re.match(r"/|[A-Za-z]:", text) or ".." in text.split("/"):
        return "is not a path below an include folder"
    return ""
