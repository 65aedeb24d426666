"""Each mistake gets its place, its cause and a remedy that works."""

import re

import pytest
from own_mistakes import OWN_MISTAKES

from mistakes import MISTAKES
from support import SMALL


def offered_edits(message):
    """For a message that offers names in place of an unknown one."""
    match = re.search(r"unknown [^']* '(.*?)'.*; (?:did you mean|use one of) (.*)", message)
    return [f"{match[1]} -> {name}" for name in re.findall(r"\w+", match[2])] if match else []


@pytest.mark.usefixtures("each_parser")
@pytest.mark.parametrize(("config", "place", "message", "edits"), [*MISTAKES, *OWN_MISTAKES])
def test_a_mistake_is_named_once_and_each_remedy_works(errors, read, config, place, message, edits):
    [found] = errors(config)
    assert found.startswith(f"{place}: ")
    assert message in found
    assert "; " in found
    edits = edits or offered_edits(found)
    assert edits
    for edit in edits:
        read(config.replace(*edit.split(" -> "), 1))


def test_another_encoding_is_named(errors):
    [found] = errors("# Größe\norders: []".encode("cp1252"))
    assert found == "1:5: unreadable text (invalid start byte); save as UTF-8"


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
