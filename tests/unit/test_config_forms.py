"""A config as people write or save it means the same as the clean one."""

import codecs
import cProfile
import re
from pathlib import Path

import pytest

from generator.config import synonyms

CLEAN = """\
architectures: [80, 90]
orders: [acq_rel]
atomics:
  - types: [i64, f16]
    operations: [add, max]
reducers:
  - types: [i64, f16]
    operations: [add, max]
buffers:
  - types: [f32]
    alignments: [16]
"""

FORMS = {
    "UTF-8 BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16 LE": codecs.BOM_UTF16_LE + CLEAN.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "UTF-16 without a BOM": CLEAN.encode("utf-16-le"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "no-break spaces as indentation": CLEAN.replace("  ", "\xa0 "),
    "thin and invisible spaces": CLEAN.replace(": ", ":\u2009").replace(",", "\u200b,"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "document marks": f"%YAML 1.2\n---\n{CLEAN}...\n",
    "a mark at the end": f"---\n{CLEAN}---\n",
    "comments": "# Größe\n" + CLEAN.replace("\n", "  # note\n"),
    "upper case": CLEAN.upper(),
    "quotes": CLEAN.replace("16]\n", "16]  \n").replace("i64", '"i64"').replace("80", "'80'"),
    "no brackets": CLEAN.replace("[", "").replace("]", ""),
    "a leading zero": CLEAN.replace("[16]", "[016]"),
    "another order": CLEAN.replace("i64, f16", "f16, i64").replace("80, 90", "90, 80, 90"),
    "synonyms": CLEAN.replace("i64", "long long")
    .replace("f16", "__half")
    .replace("f32", "float32")
    .replace("80, 90", "sm_80, 9.0")
    .replace("add, max", "atomicAdd, fetch_max")
    .replace("acq_rel", "memory_order_acq_rel"),
    "entries that add up": CLEAN.replace(
        "reducers:", "  - {types: f16, operations: [add, exchange]}\nreducers:"
    ),
    "anchors and merge keys": """
        x-row: &row {types: &types [i64, f16], operations: [add, max]}
        architectures: [80, 90]
        orders: acq_rel
        atomics: *row
        reducers: [{<<: *row, types: [*types]}]
        buffers: {types: f32}
        """,
}


@pytest.mark.usefixtures("each_parser")
@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_same_config(read, form):
    assert repr(read(FORMS[form])) == repr(read(CLEAN))


def with_expression(text):
    head = "atomics: {types: t, operations: f}\ncustom_types:\n  t:\n    cpp: T\n    size: 4\n"
    return f"{head}    operations:\n      f: " + text.replace("\n", "\n        ") + "\n"


@pytest.mark.usefixtures("each_parser")
@pytest.mark.parametrize(
    "text",
    [
        ">\na // note\n+ b",
        ">-\na\n+ b // note\n+ b // note",
        ">\na /* one */ // two\n+ b",
        "a // note\n+ b",
        '"a // note\n+ b"',
        '"a // note \\\n+ b"',
        "'a // it''s\n+ b'",
    ],
)
def test_a_comment_that_would_swallow_code_is_refused(errors, text):
    [found] = errors(with_expression(text))
    assert found.startswith("7:10: YAML joins these lines")


@pytest.mark.usefixtures("each_parser")
@pytest.mark.parametrize(
    "text",
    [
        "|\na // note\n+ b",
        ">\na /* note */\n+ b",
        ">\na /* see\nhttps://example.com */\n+ b",
        ">\na\n+ b // note",
        ">\na // note\n\n+ b",
        ">\na // note\n  + b",
        '"a // note\\n+ b"',
        "a\xa0+\xa0b",
    ],
)
def test_a_harmless_comment_leaves_the_whole_expression(read, text):
    [own] = read(with_expression(text)).expressions.values()
    code = re.sub(r"(?s:/\*.*?\*/)|//.*", "", own["f"].text)
    assert re.sub("[ \n]", "", code) == "a+b"


def test_an_alias_of_an_entry_repeats_none_of_its_work(plan):
    def calls(repeats):
        text = "x-a: &a {types: [u32, u64], operations: [add, or, max], require: native}\n"
        profile = cProfile.Profile()
        profile.runcall(plan, text + f"atomics: [{'*a, ' * repeats}]")
        files = ((getattr(e.code, "co_filename", ""), e.callcount) for e in profile.getstats())
        return sum(count for file, count in files if re.search(r"synonyms|catalog|plan\W", file))

    calls(1)
    assert calls(1000) == calls(1) > 0


@pytest.mark.parametrize("number", [72, 88, 101])
def test_a_rare_architecture(read, number):
    assert read(f"architectures: {number}").architectures == (number,)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("i8", "int8_t, signed char, Int8, s8"),
        ("u8", "unsigned char, std::uint8_t, torch.uint8"),
        ("i32", "int, signed, int32"),
        ("u32", "unsigned, unsigned int, uint32_t"),
        ("i64", "long, long long int, int64_t"),
        ("u64", "unsigned long long, long unsigned int, size_t"),
        ("u128", "unsigned __int128, __uint128_t"),
        ("f16", "half, __half, FP16, float16"),
        ("bf16", "__nv_bfloat16, bfloat16, BF16"),
        ("f64", "double, np.float64"),
        ("f8e4m3", "__nv_fp8_e4m3, float8_e4m3fn"),
        ("bf16x2", "__nv_bfloat162"),
        ("c64", "cuFloatComplex, complex64"),
        ("f32x3", "float3, float32x3"),
        ("f32x4", "float4"),
        ("pointer", "ptr, void*, void *, T*"),
        (None, "int4, float2, long double, i3"),
    ],
)
def test_synonyms_of_types(name, written):
    assert {synonyms.type_name(text) for text in written.split(", ")} == {name}


@pytest.mark.parametrize(
    ("text", "number"),
    [("sm_90a", 90), ("9.0", 90), ("SM80", 80), ("compute_100", 100), ("12.0", 120), ("9", None)],
)
def test_synonyms_of_architectures(text, number):
    assert synonyms.architecture(text) == number


def test_only_what_is_named_is_generated(output):
    files = output("atomics: {types: f32, operations: max}")
    header = files["include/cusmith/atomic/f32.cuh"]
    assert "atomic_variant<op::max, " in header
    assert "op::add" not in header
    assert not [path for path in files if "reducer" in path or "buffer" in path or "f16" in path]


def test_an_added_type_leaves_the_other_headers_alone(output):
    before = output("atomics: {types: f32, operations: all}")
    after = output("atomics: {types: [f32, u8], operations: all}")
    changed = {path for path in before if before[path] != after[path]}
    assert changed == {"include/cusmith/atomic.cuh", "include/cusmith/traits.cuh", "CMakeLists.txt"}


def test_an_expression_is_copied_and_never_evaluated(output):
    expression = "T{{ 7 * 7 }} /* {% raw %} namespace cusmith é */"
    files = output(
        "namespace: acme\natomics: {types: t, operations: all}\n"
        f"custom_types: {{t: {{cpp: T, size: 4, operations: {{odd: '{expression}'}}}}}}"
    )
    assert f"return {expression};" in files["include/acme/detail/types/t-operations.cuh"]


def test_a_less_aligned_type_is_like_a_built_in(read):
    config = read(
        "custom_types: {z: {cpp: 'std::complex<float>', like: c64, align: 4}}\n"
        "reducers: {types: z, operations: add}"
    )
    [type_] = config.reducers
    assert (type_.like, type_.size, type_.align) == ("c64", 8, 4)


@pytest.mark.parametrize("name", ["index", "min", "max", "time", "y0", "EINVAL", "select"])
def test_a_common_word_can_name_a_region_an_operation_or_a_type(read, name):
    config = read(
        f"custom_types: {{{name}: {{cpp: T, size: 4, operations: {{{name}: b}}}}}}\n"
        f"atomics: {{types: {name}, operations: {name}}}\n"
        f"shared_memory: {{layouts: {{s: {{{name}: f32}}}}}}"
    )
    assert list(config.atomics.values()) == [(name,)]


def test_a_null_region_counts_as_left_out(read):
    config = read("shared_memory: {layouts: {scratch: {a: null, b: f32}}}")
    assert [region.name for region in config.shared_memory.layouts[0].regions] == ["b"]


def test_no_custom_type_can_take_the_place_of_another_header(output):
    own = [Path(path) for path in output("reducers: {types: f32, operations: add}")]
    stems = {path.stem for path in own if path.parent.name == "types"}
    assert {stem for stem in stems if stem.isidentifier()} == {"f32"}
