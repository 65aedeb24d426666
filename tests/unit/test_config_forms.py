"""A config as people write or save it means the same as the clean one."""

import codecs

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
    "other spellings": CLEAN.replace("i64", "long long")
    .replace("f16", "__half")
    .replace("f32", "float32")
    .replace("80, 90", "sm_80, 9.0")
    .replace("add, max", "atomicAdd, fetch_max")
    .replace("acq_rel", "memory_order_acq_rel"),
    "rows that add up": CLEAN.replace(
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


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_same_output(output, form):
    assert output(FORMS[form]) == output(CLEAN)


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
        (None, "int4, float2, long double, i3"),
    ],
)
def test_spellings_of_types(name, written):
    assert {synonyms.type_name(text) for text in written.split(", ")} == {name}


@pytest.mark.parametrize(
    ("text", "number"),
    [("sm_90a", 90), ("9.0", 90), ("SM80", 80), ("compute_100", 100), ("12.0", 120), ("9", None)],
)
def test_spellings_of_architectures(text, number):
    assert synonyms.architecture(text) == number


def test_only_what_is_named_is_generated(output):
    files = output("atomics: {types: f32, operations: max}")
    header = files["include/cusmith/atomic/f32.cuh"]
    assert "fetch_max" in header
    assert "fetch_update" in header
    assert "fetch_add" not in header
    assert not [path for path in files if "reducer" in path or "buffer" in path or "f16" in path]


def test_an_added_type_leaves_the_other_headers_alone(output):
    before = output("atomics: {types: f32, operations: all}")
    after = output("atomics: {types: [f32, u8], operations: all}")
    changed = {path for path in before if before[path] != after[path]}
    assert changed == {"include/cusmith/atomic.cuh", "CMakeLists.txt"}


def test_an_expression_is_copied_and_never_evaluated(output):
    expression = "T{{ 7 * 7 }} /* {% raw %} namespace cusmith é */"
    files = output(
        "namespace: acme\natomics: {types: t, operations: all}\n"
        f"custom_types: {{t: {{cpp: T, size: 4, operations: {{odd: '{expression}'}}}}}}"
    )
    assert f"return {expression};" in files["include/acme/detail/types/t.cuh"]
