"""Each mistake gets its place, its cause and a remedy."""

import pytest

from support import SMALL


def custom(entry, rest=""):
    return f"custom_types:\n  t: {{{entry}}}\n{rest}"


def layout(regions, name="s"):
    return f"shared_memory:\n  layouts:\n    {name}: {{{regions}}}"


MISTAKES = [
    ("", "1:1", "the file is empty"),
    ("# only a comment\n", "1:1", "the file is empty"),
    ("- f32", "1:1", "must be a mapping"),
    ("atomic: []", "1:1", "unknown key 'atomic' in the config; did you mean 'atomics'?"),
    ("atomics:\n\t- types: f32", "2:1", "a tab; type spaces"),
    ("```yaml\norders: []\n```", "1:1", "a Markdown code fence"),
    ("orders: \x1b", "1:9", "the unreadable character"),
    ("atomics: [f32\n", "2:1", "from line 1"),
    ("orders: []\norders: []", "2:1", "duplicate key 'orders'; merge it with the one on line 1"),
    ("orders: []\nOrders: []", "2:1", "duplicate key 'Orders'"),
    ("orders: []\n---\norders: []", "3:1", "a second YAML document"),
    ("orders: *none", "1:9", "no finished anchor"),
    ("orders: &a [*a]", "1:13", "no finished anchor"),
    ("orders: !!python/name:os.name ''", "1:9", "a YAML tag"),
    ("# Größe\norders: []".encode("cp1252"), "1:5", "save as UTF-8"),
    ("orders: aquire", "1:9", "did you mean 'acquire'?"),
    ("architectures: [90, 91]", "1:21", "unknown architecture '91'"),
    ("atomics: {types: flaot}", "1:18", "unknown type 'flaot'; did you mean 'float'?"),
    ("atomics: {types: i4}", "1:18", "use it under `buffers` only"),
    ("atomics: {operations: add}", "1:10", "has no `types`"),
    ("atomics: {types: f32, operations: xor}", "1:35", "f32 has no operation 'xor'"),
    ("atomics: {types: f32, operations: mull}", "1:35", "did you mean 'mul'?"),
    ("reducers: {types: f64, operations: arg_min}", "1:36", "f64 has no operation 'arg_min'"),
    ("atomics: {types: f32, operations: max, require: native}", "1:35", "would loop on sm_75"),
    ("atomics: {types: bf16x2, operations: add, require: native}", "1:38", "on sm_75, sm_80;"),
    ("buffers: {types: f32, alignments: 24}", "1:35", "no power of two"),
    ("buffers: {types: f64, alignments: 4}", "1:35", "below that of f64; use 8 or more"),
    ("buffers: {types: f64, alignments: 1.5}", "1:35", "no whole number"),
    ("namespace: acme::class", "1:12", "is a C++ keyword"),
    ("namespace: ../../etc", "1:12", "looks like a path"),
    ("namespace: 'a */ b'", "1:12", "looks like a path"),
    ("namespace: '{{ 7 * 7 }}'", "1:12", "is no C++ identifier"),
    ("namespace: std", "1:12", "collides"),
    (layout("a: f32", "int"), "3:5", "is a C++ keyword"),
    (layout("a: f32", "tile"), "3:5", "collides with `shared::tile`"),
    (layout("bytes: f32"), "3:9", "collides with a member of every layout"),
    (layout("a: f32, a_count: f32"), "3:17", "collides with a region's count"),
    (layout("s: f32"), "3:9", "collides with the layout's own name"),
    (layout("float2: c64"), "3:9", "a name that the headers use"),
    (layout(""), "3:5", "has no region"),
    (
        layout("a: {type: f32, count: 16385}"),
        "3:5",
        "65,540 bytes, but a block has 65,536 on sm_75",
    ),
    (layout("a: {type: f32, count: -1}"), "3:31", "no whole number"),
    ("custom_types:\n  float32: {cpp: T, size: 4}", "2:3", "collides with the built-in type f32"),
    ("custom_types:\n  a/b: {cpp: T, size: 4}", "2:3", "looks like a path"),
    (custom("cpp: T, size: 4", "  T: {cpp: U, size: 4}"), "3:3", "collides with the type 't'"),
    (custom("cpp: T, size: 4", "  u: {cpp: T, size: 4}"), "3:12", "already the custom type 't'"),
    (custom("cpp: T, size: 12"), "2:21", "needs a size of 1, 2, 4, 8 or 16"),
    (custom("cpp: 'T; int x', size: 4"), "2:12", "not the name of a C++ type"),
    (custom("cpp: T, like: f16, size: 4"), "2:32", "that of f16 is 2"),
    (custom("cpp: T, size: 4, header: 'a.h> <b.h'"), "2:32", "can't stand in an #include"),
    (custom('cpp: T, size: 4, header: "a.h\\n#error"'), "2:32", "can't stand in an #include"),
    (custom("cpp: T, size: 4, header: ../a.h"), "2:32", "not a path below an include folder"),
    (custom("cpp: T, size: 4, operations: {load: a}"), "2:37", "that every type has"),
    (custom("cpp: T, size: 4, operations: {f: ''}"), "2:37", "no readable expression"),
    (custom("cpp: T, size: 8, align: 4", "atomics: {types: t}"), "3:18", "alignas(8)"),
    (custom("cpp: T, size: 4", "reducers: {types: t, operations: all}"), "3:19", "`like`"),
    ("format: {style: missing}", "1:17", "no style file 'missing'"),
]


@pytest.mark.usefixtures("each_parser")
@pytest.mark.parametrize(("config", "place", "message"), MISTAKES)
def test_a_mistake_is_named_once(errors, config, place, message):
    [found] = errors(config)
    assert found.startswith(f"{place}: ")
    assert message in found
    assert "; " in found


@pytest.mark.usefixtures("each_parser")
@pytest.mark.parametrize("escape", [r"\UFFFFFFFF", r"\U00110000", r"\ud800", r"\q"])
def test_a_bad_escape_is_located(errors, escape):
    [found] = errors(f'orders: []\nnamespace: "{escape}"')
    assert found.startswith("2:")


def test_all_errors_come_at_once_and_in_order(errors):
    found = errors(
        "buffers: {types: f32, alignments: 3}\n"
        "atomics: {types: [f33, f32], operations: [ad, xor]}\n"
        "namspace: a\n"
    )
    assert [line.split(": ")[0] for line in found] == ["1:35", "2:19", "2:43", "2:47", "3:1"]


def test_native_cells_pass_the_requirement(read):
    config = read("atomics: {types: [u8, u64], operations: [or, set_bit], require: native}")
    assert list(config.atomics.values()) == [("or", "set_bit")] * 2


def doubling_aliases(first, use):
    lines = [f"x-0: &a0 {first}"]
    lines += [f"x-{n}: &a{n} {use.format(f'*a{n - 1}, *a{n - 1}')}" for n in range(1, 60)]
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        pytest.param(SMALL + "#" * (1 << 20), "over 1 MiB", id="size"),
        pytest.param("- " * 100_000, "nested over 32 deep", id="nesting"),
        pytest.param(doubling_aliases("[f32]", "[{}]"), "100,000 values", id="aliases"),
        pytest.param(doubling_aliases("{a: b}", "{{<<: [{}]}}"), "100,000 values", id="merges"),
        pytest.param(doubling_aliases("a" * 500_000, "[{}]"), "4 MiB", id="long text"),
        pytest.param("".join(f"k{n}: 1\n" for n in range(9000)), "after 200 errors", id="errors"),
    ],
)
def test_limits(errors, config, message):
    assert message in errors(config)[-1]
