"""The tile solver, held to a model of the banks; tiles' errors; and `explain`."""

import json
import re
from itertools import product
from random import Random

import pytest
from bank_model import printed_offset, wavefronts

from generator.catalog.types import TYPES
from generator.emit import output_files
from generator.errors import InputError
from generator.explain import Query, explain

SIZES = {"u8": 1, "f16": 2, "f32": 4, "f64": 8, "f32x3": 12, "c128": 16}
WIDE = ["row_vectors", "column_vectors", "ldmatrix", "wmma", "tma"]


def config(type_="f16", rows=64, columns=64, access="rows", more="", name="t"):
    tile = f"type: {type_}, rows: {rows}, columns: {columns}, access: [{access}]{more}"
    return f"shared_memory:\n  tiles:\n    {name}: {{{tile}}}\n"


def random_tile(random, most):
    type_ = random.choice([name for name in SIZES if name in TYPES])
    size = SIZES[type_]
    rows, columns = (
        random.choice([random.randint(1, most), random.randrange(8, most, 8), 16, 32]) for _ in "rc"
    )
    offered = ["rows", "columns"]
    if size != 12 and random.random() < 0.7:
        offered += WIDE[:3]
        offered += ["wmma"] * (size < 16 and min(rows, columns) >= 16)
        offered += ["tma"] * (columns * size % 16 == 0)
    return type_, rows, columns, random.sample(offered, random.randint(1, min(len(offered), 4)))


def solved(plan, tiles):
    """Each tile's row of `explain --json`, and its header."""
    text = "architectures: 90\nshared_memory:\n  tiles:\n" + "".join(
        config(*tile[:3], ", ".join(tile[3]), name=f"t{i:03}").splitlines(True)[2]
        for i, tile in enumerate(tiles)
    )
    made = plan(text)
    files = output_files(made)
    rows = json.loads(explain(made, Query(), as_json=True))["tiles"]
    return [(row, files[f"include/cusmith/tile/{row['name']}.cuh"]) for row in rows]


@pytest.mark.parametrize("seed", range(8))
def test_the_printed_layout_is_sound_and_costs_what_explain_says(plan, seed):
    random = Random(seed)
    tiles = [random_tile(random, 80) for _ in range(60)]
    for tile, (row, header) in zip(tiles, solved(plan, tiles), strict=True):
        type_, rows, columns, accesses = tile
        size, offset = SIZES[type_], printed_offset(header)
        places = [offset(r, c) for r in range(rows) for c in range(columns)]
        assert len(set(places)) == len(places), tile
        assert (max(places) + 1) * size <= row["layout"]["bytes"], tile
        if set(accesses) & set(WIDE):
            for r, c in product(range(rows), range(columns)):
                into = c % (16 // size)
                assert offset(r, c) == offset(r, c - into) + into, tile
                assert offset(r, c - into) * size % 16 == 0, tile
        assert {cost["access"] for cost in row["accesses"]} == set(accesses) - {"tma"}
        for cost in row["accesses"]:
            shape = cost["access"], size, rows, columns
            assert wavefronts(*shape, offset) == (cost["wavefronts"], cost["least"]), tile
            if cost["plain"] is not None:
                assert wavefronts(*shape, swizzled(columns))[0] == cost["plain"], tile
        if len(accesses) == 1 or not set(accesses) & {"columns", "wmma", "tma"}:
            assert not any(cost["conflicts"] for cost in row["accesses"]), tile


def swizzled(stride, base=0, bits=0, shift=0):
    return lambda r, c: r * stride + (c ^ (r >> shift & (1 << bits) - 1) << base)


def rivals(size, columns, accesses):
    """Every padding of up to 128 bytes, with every XOR of some bits of the row into the column."""
    step = 16 // size if set(accesses) & set(WIDE) else 1
    for stride in range(columns, columns + 128 // size + 1):
        if stride % step == 0:
            yield stride, swizzled(stride)
            for base, bits, shift in product(range(7), range(1, 6), range(5)):
                fits = stride % (1 << base + bits) == 0 and 1 << base >= step
                if fits and "wmma" not in accesses:
                    yield stride, swizzled(stride, base, bits, shift)


def test_no_rival_has_fewer_wavefronts_or_as_few_in_less_memory(plan):
    random = Random(7)
    tiles = [tile for _ in range(150) if "tma" not in (tile := random_tile(random, 20))[3]]
    for tile, (row, _) in zip(tiles, solved(plan, tiles), strict=True):
        type_, rows, columns, accesses = tile
        size, layout = SIZES[type_], row["layout"]
        ours = sum(cost["wavefronts"] for cost in row["accesses"])
        for stride, offset in rivals(size, columns, accesses):
            smaller = rows * stride * size <= layout["bytes"] - layout["align"]
            if smaller or row["clashes"]:
                theirs = sum(wavefronts(each, size, rows, columns, offset)[0] for each in accesses)
                assert theirs >= ours + smaller, tile


def test_a_tile_for_tma_has_the_copy_engines_layout(plan):
    shapes = product(("u8", "f16", "c128"), (5, 24, 264), (16, 32, 48), ("ldmatrix", "rows"))
    tiles = [(type_, rows, columns, ["tma", access]) for type_, rows, columns, access in shapes]
    tiles += [("f16", 8, 296, ["tma"]), ("c128", 8, 200, ["tma"])]
    modes = set()
    for (type_, rows, columns, _), (row, header) in zip(tiles, solved(plan, tiles), strict=True):
        size, offset = SIZES[type_], printed_offset(header)
        mode, high, wide = map(int, re.findall(r"kTma\w+ = (\d+)", header))
        modes.add(mode)
        assert rows % high == columns % wide == wide * size % 16 == 0
        assert max(high, wide * size // min(size, 8)) <= 256
        assert mode == 0 or wide * size == 16 << mode
        assert row["layout"]["align"] == 128 << mode
        for r, c in product(range(rows), range(columns)):
            box = offset(r - r % high, c - c % wide) * size
            address = box + (r % high * wide + c % wide) * size
            assert box % (128 << mode) == 0
            assert offset(r, c) * size == address ^ (address >> 7) % (1 << mode) << 4
    assert modes == {0, 1, 2, 3}


def test_a_warp_across_two_short_columns_has_no_conflict_either(plan):
    [(_, header)] = solved(plan, [("f32", 16, 16, ["rows", "columns"])])
    offset = printed_offset(header)
    for left in range(0, 16, 2):
        assert len({offset(lane % 16, left + lane // 16) % 32 for lane in range(32)}) == 32


REQUIRE = ", require: conflict_free"
REGION = "  layouts:\n    s: {a: {type: %s, count: %d}}\n"
# A config, the line and the words of its one error, and the config after the remedy.
MISTAKES = [
    (config(access="ldmatrics"), 3, "did you mean 'ldmatrix'?", config(access="ldmatrix")),
    (config(access=""), 3, "has no `access`", config()),
    (config(access="''"), 3, "`access` is empty", config()),
    (config(rows=0), 3, "can't have 0 rows", config(rows=1)),
    (config(columns=-4), 3, "no whole number", config(columns=16)),
    (config(rows=10**15), 3, "give it fewer rows or columns", config()),
    (config(rows=1024), 3, "with enough: 80, 90, 100", config(rows=1024) + "architectures: 80"),
    (config(rows=512, access="wmma"), 3, "needs 73,728 bytes", config(rows=256, access="wmma")),
    (config("u4"), 3, "is packed", config("u8")),
    (config("u64", access="wmma"), 3, "no fragment of u64", config("f64", access="wmma")),
    (config(rows=8, access="wmma"), 3, "at least 16 rows", config(rows=16, access="wmma")),
    (config(columns=50, access="tma"), 3, "56 columns", config(columns=56, access="tma")),
    (config(rows=257, columns=8, access="tma"), 3, "264 rows", config("f16", 264, 8, "tma")),
    (
        config("u8", 16, 512, "tma, wmma"),
        3,
        "`ldmatrix` for",
        config("u8", 16, 512, "tma, ldmatrix"),
    ),
    (config(access="tma") + "architectures: 80", 3, "add 90", config(access="tma")),
    (config(more=", require: native"), 3, "unknown requirement", config(more=REQUIRE)),
    (
        config("f32", access="rows, columns, row_vectors", more=REQUIRE),
        3,
        "free of bank conflicts for columns with row_vectors; remove",
        config("f32", access="rows, columns", more=REQUIRE),
    ),
    (
        config(columns=32, access="row_vectors, wmma, columns", more=REQUIRE),
        3,
        "for columns with row_vectors; nor for columns with wmma; nor for row_vectors with wmma;",
        config(columns=32, access="wmma", more=REQUIRE),
    ),
    (config() + "  layouts: {basic_tile: {a: t}}", 4, "the base class", config()),
    (config(name="half"), 3, "collides with a type", config(name="halves")),
    (config(name="load"), 3, "a member of every tile", config(name="loaded")),
    (config(name="fill"), 3, "`shared::fill`", config(name="filled")),
    (
        config(name="s") + REGION % ("f32", 1),
        5,
        "collides with the tile",
        config() + REGION % ("t", 1),
    ),
    (
        config(name="a_tile") + REGION % ("atile", 1),
        5,
        "mean 'a_tile'",
        config() + REGION % ("t", 1),
    ),
    (config() + REGION % ("t", 9), 5, "needs 73,728 bytes", config() + REGION % ("t", 8)),
    (config(rows=0) + REGION % ("t", 9), 3, "0 rows", config(rows=1) + REGION % ("t", 9)),
]


@pytest.mark.parametrize(("bad", "line", "words", "mended"), MISTAKES, ids=[m[2] for m in MISTAKES])
def test_a_mistake_has_one_located_error_whose_remedy_works(errors, plan, bad, line, words, mended):
    [message] = errors(bad)
    assert message.startswith(f"{line}:")
    assert words in message
    assert plan(mended).shared.tiles


def test_ways_to_write_a_tile_mean_the_same(read):
    clean = config(access="row_vectors, ldmatrix", more=REQUIRE)
    typed = config("half", access="stmatrix, Row-Vector, ldmatrix", more=", require: conflict-free")
    assert read(typed) == read(clean)


def test_stages_are_aligned_for_tma(plan):
    regions = "  layouts:\n    s: {flag: {type: u8, count: 1}, a: {type: t, count: 3}}"
    [layout] = plan(config(rows=20, access="tma, ldmatrix") + regions).shared.layouts
    assert (layout.regions[1].align, layout.regions[1].size) == (1024, 3072)
    assert layout.least_bytes == 1024 + 3 * 3072 + 1008


def test_explain_shows_wavefronts_and_banks_beside_a_plain_array(plan):
    made = plan(config(rows=128, access="row_vectors, ldmatrix"))
    lines = [" ".join(line.split()) for line in explain(made, Query(tile="T"), False).splitlines()]
    assert "ldmatrix 128 0 1,024" in lines
    assert "row 1 4 0 12 8 20 16 28 24 | 0 4 8 12 16 20 24 28" in lines
    with pytest.raises(InputError, match="--tile 'u' is not in the config"):
        explain(made, Query(tile="u"), False)


@pytest.mark.parametrize("count", range(27))
def test_each_part_may_be_present_absent_or_empty(output, count):
    """Every header that a test includes is there."""
    parts = {
        "types": "[f32]",
        "tiles": "{t: {type: u16, rows: 16, columns: 16, access: ldmatrix}}",
        "layouts": "{s: {a: u8}}",
    }
    states = [count % 3, count // 3 % 3, count // 9]
    given = [f"{k}: {v * (s - 1)}" for (k, v), s in zip(parts.items(), states, strict=True) if s]
    files = output(f"shared_memory: {{{', '.join(given)}}}")
    included = {
        name for text in files.values() for name in re.findall("\n#include <(cusmith/.*)>", text)
    }
    assert {f"include/{name}" for name in included} <= set(files)
