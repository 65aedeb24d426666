"""Holds the machine code against `cusmith explain`, and against what the headers promise."""

import re

import pytest

from compilers import (
    ALL,
    clang,
    disassemble,
    explained,
    instructions,
    kernel,
    listings,
    nvcc,
    one_of_each_class,
    sass,
    without_callees,
)
from generator.catalog.architectures import DEFAULT_ARCHITECTURES
from generator.catalog.operations import OPERATIONS
from lane_sets import trusted_after_a_join
from tiers import sampled

EVERY_CELL = [(sm, list) for sm in DEFAULT_ARCHITECTURES]
EACH_CLASS = (90, one_of_each_class)


def forms(cell):
    if cell["family"] == "reducer" or cell["operation"] in ("store", "compare_exchange"):
        return ["bare"]
    if "Without a result" in cell["reason"]:
        return ["bare", "fetch"]
    if cell["method"] == "loop" or cell["operation"] not in OPERATIONS:
        return ["fetch"]
    return ["bare", "fetch", "dropped"]


def faults(cell, form, listing):
    code = instructions(listing)

    def has(pattern):
        return [name for name in code if re.match(pattern, name)]

    name, in_global = cell["operation"], cell["space"] == "global"
    swaps = has(r"ATOM\w*\..*CAS")
    if trusted_after_a_join(listing):
        yield "a set of lanes that is trusted after a join"
    if has("LDL|STL"):
        yield "local memory"
    # A function that wasn't inlined serves every address space.
    other_space = "ATOMS" if in_global else r"ATOMG|ATOM\.|RED(?!UX)"
    if any(re.match(other_space, each) for each in instructions(without_callees(listing))):
        yield "an atomic of the wrong address space"
    if cell["method"] == "loop":
        if not swaps:
            yield "no compare-and-swap in a loop"
    elif name.startswith("compare"):
        if len(swaps) != 1:
            yield "not one compare-and-swap"
    elif name in ("load", "store"):
        if has("ATOM|RED"):
            yield "an atomic for a plain access"
    else:
        if not set(has("ATOM|RED(?!UX)")) - set(swaps):
            yield "no hardware instruction"
        if swaps and not rarely_swaps(cell):
            yield "a compare-and-swap"
        if in_global and form != "fetch" and name != "exchange" and not has("RED(?!UX)"):
            yield "no RED for an unused result"


def rarely_swaps(cell):
    """For a tiny f32 operand, and for a reducer that finds a stored NaN or, in absmax, a sign."""
    if {"add.f32", "add.v4.f32"} & set(cell["instructions"]):
        return cell["operation"] != "add_ftz"
    by_integers = cell["family"] == "reducer" and cell["type"].startswith(("f32", "f64"))
    return by_integers and cell["operation"] in ("fmin", "fmax", "absmax")


@pytest.mark.parametrize("family", ["atomic", "reducer"])
@pytest.mark.parametrize(("sm", "choose"), sampled([*EVERY_CELL, EACH_CLASS], EACH_CLASS))
def test_a_cell_is_what_explain_says(tmp_path, sm, choose, family):
    calls = {
        f"{family}_{cell['type']}_{cell['operation']}_{cell['space']}_{form}": (cell, form)
        for cell in choose(explained(sm))
        if cell["family"] == family
        for form in forms(cell)
    }
    kernels = "".join(kernel(name, *call) for name, call in calls.items())
    nvcc(tmp_path, ALL + kernels, "-cubin", sm=sm)
    code = listings(tmp_path / "result")
    assert len(code) == len(calls) > (200 if choose is list else 50)
    wrong = [f"{name}: {fault}" for name in calls for fault in faults(*calls[name], code[name])]
    assert not wrong, "\n".join(wrong)


def body(folder, statements, *flags, **options):
    signature = 'extern "C" __global__ void k(float* p, unsigned n, shared::sort_scratch layout)'
    source = f"{ALL}{signature} {{ (void)layout; (void)n; {statements} }}"
    code = sass(folder, source, *flags, **options)["k"]
    return [name for name in code if name != "NOP"]


@pytest.mark.parametrize(
    "call",
    [
        "(atomic::max)(cell, 1.0F * i)",
        "atomic::fmin(reinterpret_cast<double*>(cell), 1.0 * i)",
        "make_reducer<op::add>(cell, n).update(i, offsets[i], terms[i])",
        "make_reducer<op::mul>(cell, n).update(i, offsets[i], terms[i])",
    ],
)
def test_no_set_of_lanes_outlives_the_choice_of_an_address_space(tmp_path, call):
    source = f"""{ALL}
        extern "C" __global__ void k(float** cells, int n,
                                     [[maybe_unused]] aligned_buffer<int, 4>* offsets,
                                     [[maybe_unused]] aligned_buffer<float, 4>* terms) {{
          for (int i = threadIdx.x; i < n; i += 32) if (float* const cell = cells[i]) {call};
        }}"""
    nvcc(tmp_path, source, "-cubin", sm=90)
    assert trusted_after_a_join(listings(tmp_path / "result")["k"]) == []


def accesses(code):
    pattern = r"(LD|ST)[GSL]?(\.|$)|LDGSTS|ATOM|RED(?!UX)"
    return sorted(name for name in code if re.match(pattern, name))


def test_layouts_views_and_tiles_stay_in_shared_memory(tmp_path):
    code = body(
        tmp_path,
        """__shared__ shared::tile<float, 32, 32> tile;
        layout.keys()[n] = n; layout.values(n) = p[0]; tile(n, 1) = p[1];
        shared::warp_strided<float>()[n] = 1; __syncthreads();
        p[2] = layout.bins()[n] + shared::warp_contiguous<float>(4)[n] + tile(1, n);""",
    )
    assert {name.split(".")[0] for name in accesses(code)} == {"LDG", "STG", "LDS", "STS"}


WIDEST = [(75, 128, 2), (90, 128, 2), (100, 256, 1), (120, 256, 1)]


@pytest.mark.parametrize(("sm", "bits", "count"), sampled(WIDEST, WIDEST[1]))
def test_a_buffer_moves_by_the_widest_instructions(tmp_path, sm, bits, count):
    statements = "aligned_buffer<float, 8, 32> b; b.load_aligned(p); b.store_aligned(p + n);"
    found = accesses(body(tmp_path, statements, sm=sm))
    assert [f".{bits}" in name for name in found] == [True] * 2 * count


def test_a_buffer_at_half_its_alignment_still_moves_by_16_bytes(tmp_path):
    statements = "aligned_buffer<float, 8, 32> b; b.load(p); b.store(p + n);"
    found = accesses(body(tmp_path, statements, sm=120))
    for name in ("LDG.E", "STG.E"):
        assert (found.count(f"{name}.ENL2.256"), found.count(f"{name}.128")) == (1, 2)


@pytest.mark.parametrize(("sm", "bits", "count"), sampled(WIDEST[1::2], WIDEST[1]))
def test_a_buffer_moves_as_widely_under_clang(tmp_path, sm, bits, count):
    statements = "aligned_buffer<float, 8, 32> b; b.load_aligned(p); b.store_aligned(p + n);"
    source = f'{ALL}extern "C" __global__ void k(float* p, unsigned n) {{ {statements} }}'
    clang(tmp_path, source, "--cuda-device-only", sm=sm)
    found = accesses(disassemble(tmp_path / "result")["k"])
    assert [f".{bits}" in name for name in found] == [True] * 2 * count


def test_a_check_in_every_build_is_a_comparison_and_a_branch(tmp_path):
    check = 'cusmith_ENSURE(i < n, "outside", as_word(x));'
    load = "const unsigned i = as_word(p[threadIdx.x]); const float x = p[threadIdx.x + 64];"
    code = body(tmp_path, f"{load} {check} p[i] = x;", "-DNDEBUG")
    names = [name.split(".")[0] for name in code]
    order = [name for name in names if re.match("LD[GL]|STL|ISETP|BRA|BSSY|P2R|CALL", name)]
    assert order[:5] == ["LDG", "LDG", "ISETP", "BRA", "CALL"]
    assert set(order[5:]) <= {"BRA"}


@pytest.mark.parametrize(("sm", "instruction"), [(75, "STS.128"), (80, "LDGSTS.E.BYPASS.128")])
def test_an_aligned_copy_takes_the_best_instruction_alone(tmp_path, sm, instruction):
    copy = "block_copy_async(shared::dynamic<float>(), p, aligned_size_t<16>(16 * n));"
    found = accesses(body(tmp_path, copy + "block_copy_wait();", sm=sm))
    assert instruction in found
    assert all(".128" in name for name in found)


def test_a_local_packed_buffer_stays_in_registers(tmp_path):
    statements = "aligned_buffer<u4, 8, 4> b; b.load_aligned(p); b[3] = u4(n); b.store_aligned(p);"
    assert accesses(body(tmp_path, statements)) == ["LDG.E", "STG.E"]


def test_a_row_takes_a_vector_atomic(tmp_path):
    statements = "aligned_buffer<float, 4> b; b.load_aligned(p);"
    code = body(tmp_path, statements + "make_reducer<op::add>(p, n).update(n / 2, b);")
    assert any(re.match(r"REDG.*F32x4", name) for name in code)


@pytest.mark.parametrize("length", [1, 2, 9])
def test_a_row_does_not_test_its_lanes(tmp_path, length):
    """ptxas tests a set of lanes by REDUX where it doubts that all of them hold the same set."""
    statements = f"""aligned_buffer<float, {length}> b; b.load(p + threadIdx.x);
        if (b[0] > 0) make_reducer<op::add>(p, n).update(threadIdx.x / n, b);"""
    code = body(tmp_path, statements)
    assert any(name.startswith("SHFL") for name in code)
    assert not any(name.startswith("REDUX") for name in code)


def looping(name, cell, statements):
    """A kernel in which some lanes run `statements` in each turn of a loop."""
    return f"""
extern "C" __global__ void {name}({cell}* p, const {cell}* values, const unsigned* index) {{
  for (unsigned i = threadIdx.x; index[i] != 1; i += blockDim.x) {{
    if (index[i] != 0) {{ {statements} }}
  }}
}}"""


def test_a_branch_between_shuffles_is_found(tmp_path):
    step = "v += __shfl_down_sync(lanes, v, 1); if (v > 0) v = sqrtf(v);"
    statements = f"const unsigned lanes = __activemask(); float v = values[i]; {step * 9} p[i] = v;"
    nvcc(tmp_path, looping("k", "float", statements), "-cubin")
    assert trusted_after_a_join(listings(tmp_path / "result")["k"])


def test_a_users_update_may_branch(tmp_path):
    update = "atomic::fetch_update(p + threadIdx.x / n, [](float v) { return sqrtf(v); });"
    nvcc(tmp_path, f'{ALL}extern "C" __global__ void k(float* p, int n) {{ {update} }}', "-cubin")
    assert not trusted_after_a_join(listings(tmp_path / "result")["k"])


ROWS = [
    ("add", "float", 9),
    ("max", "double", 3),
    ("min", "__nv_fp8_e4m3", 2),
    ("add", "__nv_bfloat162", 2),
    ("mul", "float2", 2),
]


@pytest.mark.parametrize("sm", sampled([80, 90], 90))
def test_no_row_trusts_its_lanes_after_a_join(tmp_path, sm):
    kernels = [
        looping(
            f"k{number}",
            cell,
            f"""aligned_buffer<{cell}, {length}> row; row.load(values + i);
            block_reducer(make_reducer<op::{name}>(p, index[0]), shared::dynamic<char>(), index[1])
                .update(index[i], row);""",
        )
        for number, (name, cell, length) in enumerate(ROWS)
    ]
    nvcc(tmp_path, ALL + "".join(kernels), "-cubin", sm=sm)
    found = [trusted_after_a_join(each) for each in listings(tmp_path / "result").values()]
    assert found == [[]] * len(ROWS)


def test_checks_leave_no_instruction_unless_asked_for(tmp_path):
    ours = """auto& b = *reinterpret_cast<aligned_buffer<unsigned, 64>*>(p);
              atomic::add(&b[n + threadIdx.x], 5);"""
    plain = "atomicAdd(reinterpret_cast<unsigned*>(p) + (n + threadIdx.x), 5);"
    assert sorted(body(tmp_path, ours)) == sorted(body(tmp_path, plain))
    assert len(body(tmp_path, ours, "-DCUSMITH_CHECKED")) > 2 * len(body(tmp_path, plain))
