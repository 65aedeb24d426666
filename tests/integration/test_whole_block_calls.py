"""Calls that a whole block makes, on simulated warps: each gives the right value, or stops."""

import pytest

from support import ROOT, cusmith, run, write

CONFIG = """
reducers:
  - {types: [u8, f16, bf16, f8e4m3, f32], operations: add}
  - {types: f32, operations: [exact_sum, fixed_sum]}
shared_memory: {types: f32}
atomics: {types: u32, operations: add}
buffers: {types: i32}
"""
HEAD = """
#include <cusmith/appender.cuh>
#include <cusmith/buffer.cuh>
#include <cusmith/reducer.cuh>
#include <cusmith/shared.cuh>
#include "harness/routines.cuh"
namespace cusmith::testing {
thread_local aligned_buffer<float, 256> storage;
thread_local shared::tile<float, 8, 8> tile;
template <class T> T* cells(probe test) { return reinterpret_cast<T*>(test.scratch); }
template <class T, class Op = op::add> auto target(probe test) {
  return make_reducer<Op>(cells<T>(test), 4);
}
template <class T, class Op = op::add> auto mine(probe test, unsigned int bytes = 1024) {
  return block_reducer(target<T, Op>(test), storage.data(), bytes);
}
auto narrow(probe test) {
  return block_reducer(target<unsigned char>(test), storage.raw_data());
}
auto fixed(probe test) {
  const auto scale = fixed_scale::with_unit(0);
  return block_reducer(make_reducer<op::fixed_sum>(cells<fixed_sum<float>>(test), 4, scale),
                       storage.data(), 1024);
}
auto queue(probe test, unsigned int bytes = 1024) {
  return block_appender(cells<float>(test) + 1, 9, cells<unsigned int>(test), &storage, bytes);
}
void stencil(probe test, int index, int first, int second) {
  aligned_buffer<int, 2> offsets;
  offsets[0] = first, offsets[1] = second;
  target<float>(test).update(index, offsets, aligned_buffer<float, 2>{});
}
"""
LEAVE = "if (thread_in_block() == 3) return;"
REDUCERS = {
    "copies": "mine<float>(test)",
    "cache": "mine<float>(test, 8)",
    "own type": "narrow(test)",
    "exact": "mine<exact_sum<float>, op::exact_sum>(test)",
    "fixed": "fixed(test)",
}
WHOLE_BLOCK = {
    **{f"clear {name}": f"LEAVE {made}.clear();" for name, made in REDUCERS.items()},
    **{
        f"flush {name}": f"{made}.clear(); LEAVE {made}.flush();" for name, made in REDUCERS.items()
    },
    "flush appender": "queue(test).clear(); LEAVE queue(test).flush();",
    "fill": "LEAVE shared::fill(storage.data(), 256, 1.0F);",
    "block_copy": "LEAVE block_copy(storage.data(), test.scratch, 1024);",
    "block_copy_wait": "LEAVE block_copy_async(&storage, test.scratch, 64); block_copy_wait();",
    "block_load": "LEAVE block_load(tile, cells<float>(test), 8, 8, 8);",
    "block_store": "LEAVE block_store(cells<float>(test), 8, tile, 8, 8);",
    "warp_copy": "LEAVE warp_copy(storage.data(), test.scratch, 1024);",
}
NARROW = ("__half", "__nv_bfloat16", "__nv_fp8_e4m3")
WRAPPED = """
  cells<float>(test)[0] = 1;
  const {count} rows = 100, top = 128;
  block_store(cells<float>(test), 8, tile, 8, rows - top);
  block_load(tile, cells<float>(test), 8, rows - top, 8);
  CUSMITH_EXPECT(tile(0, 0) == 0 && cells<float>(test)[0] == 1);"""
ARRAY = "__shared__ float array[{length}]; block_reducer(target<float>(test), array).clear();"
COUNTS = ("unsigned int", "unsigned long long", "__uint128_t", "int")
# An index and two offsets, in a range of four.
INSIDE = ("-1, 4, 1", "4, -4, -1")
OUTSIDE = ("0, 0, 4", "0, 1, -1", "3, 1, 0", "1, -2147483647, 2147483647")
ROUTINES = {
    **{f"{name} by some": body.replace("LEAVE", LEAVE) for name, body in WHOLE_BLOCK.items()},
    **{f"{name} by all": body.replace("LEAVE", "") for name, body in WHOLE_BLOCK.items()},
    **{f"{name} in a cache": f"mine<{name}>(test, 15).clear();" for name in NARROW},
    **{f"{name} in a copy": f"mine<{name}>(test, 16).clear();" for name in NARROW},
    **{f"wrapped {count}": WRAPPED.format(count=count) for count in COUNTS},
    **{f"{name} elements": ARRAY.format(length=name) for name in (3, 4)},
    "tiny storage": "queue(test, 16).clear();",
    "full size": "*cells<int>(test) = -2; queue(test).clear(); queue(test).push(1); "
    "queue(test).flush();",
    **{f"stencil {each}": f"stencil(test, {each});" for each in (*INSIDE, *OUTSIDE)},
    "odd address": "make_reducer<op::add>(reinterpret_cast<__half*>(test.scratch + 1), 4);",
    "long row": "block_load(tile, cells<float>(test), 8, 1, 3'000'000'000U);",
}


@pytest.fixture(scope="module")
def routine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole_block")
    cusmith("generate", write(folder / "config.yaml", CONFIG))
    source = HEAD
    for n, (name, body) in enumerate(ROUTINES.items()):
        source += f"""struct routine_{n} : routine_defaults {{
          static constexpr bool runs_on_host = false;
          static void run(probe test) {{ {body} CUSMITH_EXPECT(test.scratch_bytes > 0); }}
        }};
        CUSMITH_ROUTINE_CASE("<{name}>", routine_{n});\n"""
    write(folder / "generated/tests/routines.cu", source + "}\n")
    where = f"GENERATED={folder}/generated", f"OUT={folder}"
    run("make", "-f", ROOT / "tests/simulator/Makefile", "CASES=routines", "CXXFLAGS=-O0", *where)
    return lambda name, **options: run(folder / "cases", f"<{name}>", **options)


def assert_stops(done, message):
    assert done.returncode != 0
    assert message in done.stdout


@pytest.mark.parametrize("call", WHOLE_BLOCK)
def test_a_call_stops_only_where_a_thread_has_returned(routine, call):
    assert "1 cases passed" in routine(f"{call} by all").stdout
    assert_stops(routine(f"{call} by some", check=False), "but some have returned")


@pytest.mark.parametrize("name", NARROW)
def test_a_sum_of_narrow_floats_stops_only_where_it_would_stall(routine, name):
    assert "1 cases passed" in routine(f"{name} in a copy").stdout
    assert_stops(routine(f"{name} in a cache", check=False), "4 aligned bytes for each element")


@pytest.mark.parametrize("count", COUNTS)
def test_a_tile_beyond_the_matrix_touches_nothing(routine, count):
    assert "1 cases passed" in routine(f"wrapped {count}").stdout


def test_a_count_that_may_or_may_not_have_wrapped_stops(routine):
    assert_stops(routine("long row", check=False), "needs a 64-bit type")


def test_an_array_that_is_too_short_for_the_target_stops(routine):
    assert "1 cases passed" in routine("4 elements").stdout
    assert_stops(routine("3 elements", check=False), "storage is shorter than its target")


def test_halves_at_an_odd_address_stop(routine):
    assert_stops(routine("odd address", check=False), "not aligned for its type")


@pytest.mark.parametrize("name", INSIDE)
def test_only_the_sums_of_an_index_and_its_offsets_must_be_in_range(routine, name):
    assert "1 cases passed" in routine(f"stencil {name}").stdout


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((f"stencil {each}", "index with its offsets is out of range") for each in OUTSIDE),
        ("tiny storage", "storage is too small"),
        ("full size", "size has overflowed"),
    ],
)
def test_a_stencil_or_an_appender_stops_before_it_loses_anything(routine, name, message):
    assert_stops(routine(name, check=False), message)
