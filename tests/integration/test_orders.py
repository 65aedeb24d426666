"""Holds the PTX of each order and scope against NVIDIA's mapping of C++ atomics."""

import re
from collections import namedtuple

import pytest

from compilers import ALL, call_of, definitions, explained, ptx
from generator.catalog.architectures import CLUSTERS, ORDERS, SCOPES
from generator.catalog.operations import OPERATIONS
from generator.catalog.types import TYPES
from tiers import sampled

Access = namedtuple("Access", "name order scope")
PTX_SCOPES = {"block": "cta", "cluster": "cluster", "device": "gpu", "system": "sys"}
# What each order becomes on each instruction. seq_cst also has a fence.sc in front.
PTX_ORDERS = {
    "ld": {"relaxed": "relaxed", "acquire": "acquire", "seq_cst": "acquire"},
    "st": {"relaxed": "relaxed", "release": "release", "seq_cst": "release"},
    "red": {"relaxed": "relaxed", "release": "release"},
    "atom": {order: order for order in ORDERS} | {"seq_cst": "acq_rel"},
}


def accesses(code):
    """An `atom` or `red` with no order or scope counts too, and a plain `ld` or `st` doesn't."""
    pattern = r"\b(atom|red|fence|membar|(?:ld|st)(?=\.(?:relaxed|acquire|release)))\.(\w+)\.?(\w*)"
    return [Access(*found) for found in re.findall(pattern, code)]


def each_algorithm(family):
    chosen = {}
    for cell in explained(90):
        if cell["family"] == family and cell["space"] == "global":
            reason = re.sub(r"\w+(\.\w+)+", "", cell["reason"].split("`. ")[-1])
            basic = cell["operation"] not in OPERATIONS and cell["operation"]
            chosen.setdefault((TYPES[cell["type"]].size, reason, basic), cell)
    return list(chosen.values())


def kernel(name, cell, form, options):
    """The cell's address comes from memory, so the code for every address space is there."""
    value, stored, call = call_of(cell, form, options)
    return f"""
namespace {name}_types {{
using T = {value};
extern "C" __global__ void {name}({stored}** cells, T* results, [[maybe_unused]] unsigned int i) {{
  [[maybe_unused]] T a = results[0], b = results[1];
  auto* const at = *cells;
  {"results[2] = " * (form == "fetch")}{call};
}}
}}
"""


def faults(cell, order, scope, found):
    fences = [each for each in found if each.name in ("fence", "membar")]
    if order != "seq_cst":
        fenced = not fences
    else:
        # A cell that is updated part by part has a fence before each part.
        counts = {"f32x3": [1, 3], "f32x4": [1, 4]}.get(cell["type"], [1])
        fenced = found[0] == ("fence", "sc", scope) and fences in [found[:1] * n for n in counts]
    if not fenced:
        yield f"the fences {fences}"
    main = {"load": {"ld"}, "store": {"st"}}.get(cell["operation"], {"atom", "red"})
    if not any(each.name in main for each in found):
        yield "no access"
    # A loop may start from a cached guess, unless it can end on that read alone.
    settles = order == "relaxed" and "only reads" in cell["reason"]
    guesses = {("ld", "relaxed", scope)} | (set() if settles else {("ld", "relaxed", "cta")})
    for each in set(found) - set(fences):
        if each.name in main:
            if (each.order, each.scope) != (PTX_ORDERS[each.name].get(order), scope):
                yield each
        elif each not in guesses:
            yield each


def orders_of(cell):
    return PTX_ORDERS[{"load": "ld", "store": "st"}.get(cell["operation"], "atom")]


def forms_of(cell):
    if cell["operation"] in ("store", "compare_exchange"):
        return ["bare"]
    return (
        ["fetch", "bare"] if cell["operation"] in OPERATIONS and cell["instructions"] else ["fetch"]
    )


@pytest.mark.parametrize("scope", sampled(SCOPES, "system"))
def test_each_atomic_algorithm_has_its_order_and_scope(tmp_path, scope):
    calls = {
        f"{cell['type']}_{cell['operation']}_{form}_{order}": (cell, form, order)
        for cell in each_algorithm("atomic")
        for form in forms_of(cell)
        for order in orders_of(cell)
    }
    kernels = (
        kernel(name, cell, form, f", order::{order}, scope::{scope}")
        for name, (cell, form, order) in calls.items()
    )
    code = ptx(tmp_path, ALL + "".join(kernels))
    assert len(code) == len(calls) > 200
    wrong = [
        f"{name}: {fault}"
        for name, (cell, _, order) in calls.items()
        for fault in faults(cell, order, PTX_SCOPES[scope], accesses(code[name]))
    ]
    assert not wrong, "\n".join(wrong)

    # One lane swaps for its team, so the others need a barrier on each side of that.
    barriers = {
        order: code[f"i32_fetch_update_fetch_{order}"].count("bar.warp.sync") for order in ORDERS
    }
    assert all(barriers[order] >= barriers["relaxed"] + 2 for order in ORDERS if order != "relaxed")


@pytest.mark.parametrize("scope", sampled(SCOPES, "system"))
def test_each_reducer_algorithm_is_relaxed_at_its_scope(tmp_path, scope):
    cells = [cell for cell in each_algorithm("reducer") if cell["operation"] in OPERATIONS]
    kernels = [kernel(f"k{n}", cell, "bare", f", scope::{scope}") for n, cell in enumerate(cells)]
    kernels += [
        f"""extern "C" __global__ void row_{name}({name}** p, aligned_buffer<{name}, 8>* row) {{
              make_reducer<op::add>(*p, 64, scope::{scope}).update(threadIdx.x, *row); }}"""
        for name in ("float", "__half", "short")
    ]
    code = ptx(tmp_path, ALL + "".join(kernels))
    assert len(code) == len(kernels) > 15
    called = definitions(tmp_path / "result", ".func")
    # The report of a bad index has a flag of its own, which is no cell.
    code |= {name: text for name, text in called.items() if "report" not in name and accesses(text)}
    assert any("add_tiny" in name for name in code)
    cell = {"operation": "", "reason": ""}
    for name, text in code.items():
        assert list(faults(cell, "relaxed", PTX_SCOPES[scope], accesses(text))) == [], name


def found_in(folder, statements, **options):
    signature = 'extern "C" __global__ void k{}([[maybe_unused]] unsigned int* p)'
    kernels = (f"{signature.format(n)} {{ {each}; }}\n" for n, each in enumerate(statements))
    code = ptx(folder, ALL + "".join(kernels), **options)
    return [accesses(code[f"k{n}"]) for n in range(len(statements))]


@pytest.mark.parametrize("sm", sampled([80, 90], 90))
def test_each_fence(tmp_path, sm):
    scopes = PTX_SCOPES | ({} if sm >= CLUSTERS.sm else {"cluster": "gpu"})
    kinds = {"relaxed": [], "seq_cst": ["sc"]}
    expected = {
        f"atomic::fence(order::{order}, scope::{scope})": [
            ("fence", kind, scopes[scope]) for kind in kinds.get(order, ["acq_rel"])
        ]
        for order in ORDERS
        for scope in SCOPES
    }
    assert found_in(tmp_path, expected, sm=sm) == list(expected.values())


def test_the_defaults_are_relaxed_and_the_device(tmp_path):
    expected = {
        "atomic::add(p, 1)": [("red", "relaxed", "gpu")],
        "atomic::add(p, 1, order::release)": [("red", "release", "gpu")],
        "atomic::add(p, 1, scope::system)": [("red", "relaxed", "sys")],
        "make_reducer<op::add>(p, 1).update(0, 1)": [("red", "relaxed", "gpu")],
    }
    assert [sorted(set(each)) for each in found_in(tmp_path, expected)] == list(expected.values())


def test_a_packed_write_has_its_scope(tmp_path):
    write = "detail::write_bits(reinterpret_cast<unsigned char*>(p), p[1], 15, p[2], scope::{})"
    found = found_in(tmp_path, [write.format(scope) for scope in SCOPES])
    assert found == [[("red", "relaxed", PTX_SCOPES[scope])] * 2 for scope in SCOPES]
