"""What a library's templates rely on: traits, any order of includes, and helpful errors."""

import re
from functools import cache

import pytest
import yaml

from compilers import INCLUDE, TOOLKIT, explained, nvcc, nvrtc, ptx
from generator.catalog.operations import BASIC_OPERATIONS, OPERATIONS, tag_name
from generator.catalog.reducers import CELL_OPERATIONS
from generator.catalog.types import TYPES
from support import cusmith, run, write

USER_TYPES = """#pragma once
struct alignas(8) Sample { float depth; int layer; };
struct alignas(8) Padded { char tag; int count; };
struct alignas(8) PaddedFloat { float x; char tag; };
struct alignas(8) Floats { float x, y; };
struct alignas(8) Built { __host__ __device__ Built(float a, float b) : x(a), y(b) {} float x, y; };
struct alignas(8) BuiltPadded { __host__ __device__ BuiltPadded(); float x; char c; };
"""
CONFIG = """
custom_types:
  sample:
    cpp: Sample
    header: user.h
    size: 8
    operations: {nearest: "b.depth < a.depth ? b : a", set_bit: "b", farthest: "a"}
  padded: {cpp: Padded, header: user.h, size: 8}
  padded_float: {cpp: PaddedFloat, header: user.h, size: 8}
  floats: {cpp: Floats, header: user.h, size: 8}
  built: {cpp: Built, header: user.h, size: 8}
  built_padded: {cpp: BuiltPadded, header: user.h, size: 8}
atomics:
  - {types: [i32, f32, f32x3, pointer], operations: add}
  - {types: sample, operations: [nearest, set_bit]}
  - {types: [padded, padded_float, floats, built, built_padded]}
reducers: [{types: [i32, f32], operations: [add, arg_max]}]
buffers: [{types: [u8]}]
"""
HOST = ["-std=c++17", "-fsyntax-only", f"-I{TOOLKIT}/include", "-D__host__=", "-D__device__="]


def generate(folder, config):
    cusmith("generate", write(folder / "config.yaml", config))
    write(folder / "generated/include/user.h", USER_TYPES)
    return f"-I{folder}/generated/include"


@pytest.fixture(scope="module")
def include(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("small"), CONFIG)


def including(*names):
    return "".join(f"#include <cusmith/{name}.cuh>\n" for name in names)


def logs(folder, include, source):
    """What each front end says to a program: nvcc's by way of NVRTC, GCC's and clang's."""
    path = write(folder / "source.cpp", source)
    yield nvrtc(source, "-arch=compute_90", include=include)
    for compiler in ("g++", "clang++-22"):
        yield run(compiler, *HOST, "-Wall", include, path, check=False).stdout


def errors_in(log):
    return re.findall(r"^.*\berror: .*", log, flags=re.MULTILINE)


def calling(headers, statement):
    return f"""{including(*headers.split())}using namespace cusmith;
        struct Large {{ char bytes[24]; }};
        template <class T> __host__ __device__ T* at() {{ return nullptr; }}
        __host__ __device__ void call() {{ {statement} }}"""


TYPE = "add this type to '{0}s' in the config, and include its header from <cusmith/{0}/>"
OPERATION = "add this operation to its type's entry under '{}s' in the config"
ATOMIC_TYPE, REDUCER_TYPE = map(TYPE.format, ("atomic", "reducer"))
ATOMIC, REDUCER = map(OPERATION.format, ("atomic", "reducer"))
BUFFER = "add this type and alignment to 'buffers' in the config, and #include <cusmith/buffer.cuh>"
REDUCE = "make_reducer<op::{}>(at<{}>(), 1{}).update(0, 1);"
# The headers, a statement, its error, and the entry that mends it.
MISSING = [
    ("all", "atomic::max(at<float>(), 1);", ATOMIC, "{types: f32, operations: max}"),
    ("all", "atomic::fetch_or(at<short>(), 1);", ATOMIC_TYPE, "{types: i16, operations: or}"),
    ("all", "atomic::load(at<double>());", ATOMIC_TYPE, "{types: f64}"),
    ("all", "atomic::sub(at<int*>(), 1);", ATOMIC, "{types: pointer, operations: sub}"),
    ("all", "atomic::set_bit(at<int>(), 1);", ATOMIC, "{types: i32, operations: set_bit}"),
    ("all", "atomic::fmax(at<int>(), 1);", ATOMIC, ""),
    ("all", "atomic::load(at<float3>());", ATOMIC, ""),
    ("all", "atomic::store(at<const int>(), 1);", "a cell that is const", ""),
    ("all", "Large x{}; atomic::compare_exchange(&x, x, x);", ATOMIC_TYPE, ""),
    ("all", "atomic::store(at<Large>(), {});", ATOMIC_TYPE, ""),
    ("all", "atomic::add(at<void*>(), 1);", "no elements to move by", ""),
    ("all", "atomic::exchange(at<Large>(), {});", ATOMIC_TYPE, ""),
    ("all", "atomic::add(at<Sample>(), {});", ATOMIC, ""),
    ("atomic/i32", "atomic::add(at<float>(), 1);", ATOMIC_TYPE, ""),
    ("traits", "atomic::store(at<int>(), 1);", ATOMIC_TYPE, ""),
    ("traits", "atomic::nearest(at<Sample>(), {});", ATOMIC_TYPE, ""),
    ("all", REDUCE.format("max", "float", ""), REDUCER, "{types: f32, operations: max}"),
    ("all", REDUCE.format("add", "double", ""), REDUCER_TYPE, "{types: f64, operations: add}"),
    ("all", "at<arg_min<float>>()->update(1, 0);", REDUCER, "{types: f32, operations: arg_min}"),
    ("all", REDUCE.format("add", "int", ", scope::system"), "add this scope to 'scopes'", "system"),
    ("reducer/i32", REDUCE.format("add", "float", ""), REDUCER_TYPE, ""),
    ("all", "atomic::load(at<int>(), order::acquire);", "add this order to 'orders'", "acquire"),
    ("all", "atomic::add(at<int>(), 1, scope::system);", "add this scope to 'scopes'", "system"),
    ("all", "atomic::fence(order::relaxed, scope::block);", "add this scope to 'scopes'", "block"),
    ("all", "at<aligned_buffer<float, 4, 64>>()->fill(1);", BUFFER, "{types: f32, alignments: 64}"),
    ("all", "(*at<aligned_buffer<short, 4>>())[0] = 1;", BUFFER, "{types: i16}"),
    ("all", "at<aligned_buffer<i4, 8>>()->fill(i4(1));", BUFFER, "{types: i4}"),
    ("buffer/u8", "at<aligned_buffer<int, 4>>()->fill(1);", BUFFER, ""),
]


@pytest.mark.parametrize(("headers", "statement", "remedy"), [row[:3] for row in MISSING])
def test_what_is_missing_is_the_only_error(tmp_path, include, headers, statement, remedy):
    for log in logs(tmp_path, include, calling(headers, statement)):
        errors = errors_in(log)
        assert len(errors) == 1, log
        assert remedy in errors[0]
        assert len(log) < 8000


def test_the_notes_of_an_error_name_the_operation_and_the_type(tmp_path, include):
    for log in logs(tmp_path, include, calling("all", "atomic::max(at<float>(), 1);")):
        assert re.search(r"op::max, (T ?= ?)?float", log)


def test_an_entry_in_the_section_that_an_error_names_mends_it(tmp_path):
    config = yaml.safe_load(CONFIG)
    mendable = [row for row in MISSING if row[3]]
    for _, _, remedy, entry in mendable:
        section = re.findall(r" '(\w+)'", remedy)[-1]
        config.setdefault(section, []).append(yaml.safe_load(entry))
    mended = generate(tmp_path, yaml.safe_dump(config))
    statements = "\n".join(row[1] for row in mendable)
    assert list(logs(tmp_path, mended, calling("all", statements))) == [""] * 3


def test_a_swap_that_padding_could_defeat_does_not_compile(tmp_path, include):
    def swap(name):
        return f"atomic::compare_and_swap(at<{name}>(), *at<{name}>(), *at<{name}>());"

    fine = " ".join(map(swap, ("Sample", "Floats", "Built", "float", "int*")))
    assert list(logs(tmp_path, include, calling("all", fine))) == [""] * 3
    nvcc(tmp_path, calling("all", fine), "-c", include=include)
    padded = " ".join(map(swap, ("Padded", "PaddedFloat", "BuiltPadded")))
    for log in logs(tmp_path, include, calling("all", padded)):
        assert len(re.findall(r"error: .*use compare_exchange or fetch_update", log)) == 3


USES = """
    using namespace cusmith;
    template <class T>
    __host__ __device__ void accumulate(T* p, T x) {
      if constexpr (has_atomic<op::add, T>) atomic::add(p, x);
      if constexpr (has_atomic<op::nearest, T>) atomic::nearest(p, x);
      if constexpr (has_atomic<op::set_bit, T>) atomic::set_bit(p, x);
      if constexpr (has_atomic<op::store, T>) atomic::store(p, atomic::load(p + 1));
    }
    template <class T>
    __host__ __device__ void reduce(T* p, arg_max<T>* best) {
      aligned_buffer<T, 4> row;
      row.load(p);
      make_reducer<op::add>(p, 4).update(0, row);
      best->update(row[0], 1);
    }
    // These name their types, and still come before the headers.
    template <class T>
    __host__ __device__ float count(T*, float* p) { return atomic::fetch_add(p, 1); }
    __host__ __device__ float count(float* p) { return atomic::exchange(p, 1); }
"""
INSTANCES = """
    __host__ __device__ void call(float* p, float3* v, Sample* s, arg_max<float>* best) {
      accumulate(p, count(v, p));
      accumulate(v, *v);
      accumulate(s, *s);
      reduce(p, best);
    }
"""


def test_a_template_may_come_before_its_types_headers(tmp_path, include):
    source = including("reducer/i32", "traits") + USES
    source += including("atomic/sample", "reducer/f32", "atomic/f32x3", "atomic/f32") + INSTANCES
    assert list(logs(tmp_path, include, source)) == [""] * 3
    nvcc(tmp_path, source, "-c", include=include)


def test_calls_as_release_0_1_took_them(tmp_path, include):
    statements = """
        atomic::nearest(at<Sample>(), {1.0F, 2});
        atomic::fetch_set_bit(at<Sample>(), {1.0F, 2}, scope::device);
        atomic::store(at<Floats>(), {1, 2});
        float cells[2] = {};
        float* const fixed = cells;
        atomic::add(cells, 1);
        atomic::add(fixed, 0.5);
        enum { one = 1 };
        atomic::add(at<int>(), one);"""
    assert list(logs(tmp_path, include, calling("all", statements))) == [""] * 3


ODD_TYPES = """
    struct Incomplete;
    template <class Op, class... T>
    constexpr bool none = !((cusmith::has_atomic<Op, T> || cusmith::has_reducer<Op, T> ||
                             cusmith::has_scatter<Op, T> || cusmith::is_native<Op, T>) || ...);
    static_assert(none<cusmith::op::add, void, Incomplete, int&, int[2], int(), long double,
                       const int, void*, void (*)(), int Incomplete::*, decltype(nullptr)>);
    static_assert(none<Incomplete, int, float> && none<void, int> && none<int, int>);
"""


def test_the_traits_are_false_and_no_error_for_anything_else(tmp_path, include):
    source = f"""{including("traits")}{ODD_TYPES}
        using namespace cusmith;
        static_assert(has_atomic<op::add, volatile int>);
        static_assert(has_atomic<op::load, const volatile int>);
        static_assert(has_atomic<op::add, const Sample*> && has_atomic<op::exchange, void*>);
        static_assert(has_atomic<op::nearest, Sample> && none<op::nearest, Floats, int>);
        static_assert(has_atomic<op::add, float3> && none<op::load, float3>);
        static_assert(has_reducer<op::arg_max, float> && none<op::max, float>);"""
    assert list(logs(tmp_path, include, source)) == [""] * 3


@pytest.mark.parametrize("config", ["{}", "buffers: {types: u8}"])
def test_an_output_without_atomics_has_the_traits(tmp_path, config):
    source = f"""{including("traits")}{ODD_TYPES}
        template <class T>
        __host__ __device__ void add(T* p) {{
          if constexpr (cusmith::has_atomic<cusmith::op::add, T>) cusmith::atomic::add(p, 1);
        }}
        template __host__ __device__ void add(int*);
        static_assert(none<cusmith::op::add, int> && none<cusmith::op::load, int>);"""
    assert list(logs(tmp_path, generate(tmp_path, config), source)) == [""] * 3


ABSENT = [
    ("make_reducer<op::max>(at<int>(), 1).update(0, 1);", "add 'reducers' to the config"),
    ("int status = scatter<op::add>(at<float>(), 1); (void)status;", "add 'scatter' to the config"),
    ("scatter_arg<op::min>(at<float>(), 1);", "add 'scatter' to the config"),
    ("at<aligned_buffer<int, 4>>()->fill(1);", "add 'buffers' to the config"),
    ("(*at<aligned_buffer<int, 4>>())[0] = 1;", "add 'buffers' to the config"),
]


def test_a_section_that_is_left_out_is_named_in_the_error(tmp_path):
    include = generate(tmp_path, "atomics: {types: i32}")
    for statement, remedy in ABSENT:
        for log in logs(tmp_path, include, calling("all", statement)):
            [error] = errors_in(log)
            assert re.search(remedy, error)


def test_a_template_may_name_the_calls_of_a_section_that_is_left_out(tmp_path):
    source = f"""{including("all")}
        template <class Op, class T>
        __host__ __device__ void accumulate(T* p) {{
          if constexpr (cusmith::has_scatter<Op, T>) cusmith::scatter<Op>(p, 1, p, p, 1);
          if constexpr (cusmith::has_reducer<Op, T>) {{
            const cusmith::block_reducer mine(cusmith::make_reducer<Op>(p, 1), p + 1);
            mine.update(0, cusmith::aligned_buffer<T, 1>{{}});
          }}
        }}
        template __host__ __device__ void accumulate<cusmith::op::add>(int*);"""
    assert list(logs(tmp_path, generate(tmp_path, "{}"), source)) == [""] * 3


def test_an_exact_scatter_alone_leaves_the_reducers_out(tmp_path):
    include = generate(tmp_path, "scatter: {types: f32, operations: exact_sum}")
    statement, remedy = ABSENT[0]
    for log in logs(tmp_path, include, calling("all", statement)):
        [error] = errors_in(log)
        assert re.search(remedy, error)


SCATTER_MISUSES = [
    ("op::max", "float", "(float*)p", "its type's entry under 'scatter'"),
    ("op::add", "float", "(double*)p", "values and its output have one type"),
    ("op::add", "int", "giving<float>{}", "values and its output have one type"),
    ("op::exact_sum", "float", "giving<double>{}", "values and its output have one type"),
    ("op::exact_sum", "float", "by_proxy<double>{}", "values and its output have one type"),
    ("op::exact_sum", "float", "by_proxy<float>{}", ""),
]


@pytest.mark.parametrize(("operation", "type_", "values", "message"), SCATTER_MISUSES)
def test_a_scatter_refuses_a_misuse(tmp_path, operation, type_, values, message):
    config = "scatter: [{types: [i32, f32], operations: add}, {types: f32, operations: exact_sum}]"
    source = f"""{including("scatter")}using namespace cusmith;
        template <class T> struct giving {{ __device__ T operator[](long) const {{ return 1; }} }};
        template <class T> struct by_proxy {{
          using value_type = T;
          struct proxy {{ __device__ operator T() const {{ return 1; }} }};
          __device__ proxy operator[](long) const {{ return {{}}; }}
        }};
        auto call({type_}* p, int* i) {{ return scatter<{operation}>(p, 1, i, {values}, 1); }}"""
    done = nvcc(tmp_path, source, "-ptx", include=generate(tmp_path, config), check=False)
    assert (done.returncode != 0) == bool(message), done.stdout
    assert message in done.stdout


@cache
def assertions(sm):
    """Every trait of every type and operation, as `explain` has them for the root config."""
    families = ("atomic", "reducer", "scatter")
    listed = {(each["family"], each["type"], each["operation"]) for each in explained(90, families)}
    native = {
        (each["type"], each["operation"])
        for each in explained(sm)
        if (each["family"], each["space"]) == ("atomic", "global") and each["method"] != "loop"
    }
    lines = []
    for type_ in (each for each in TYPES.values() if each.kind != "packed"):
        cpp = "int*" if type_.kind == "pointer" else type_.cpp
        for name in (*OPERATIONS, *BASIC_OPERATIONS, *CELL_OPERATIONS):
            expected = {
                f"has_{family}": (family, type_.name, name) in listed for family in families
            }
            expected["is_native"] = (type_.name, name) in native
            lines += [
                f"static_assert({'!' * (not value)}{trait}<op::{tag_name(name)}, {cpp}>);"
                for trait, value in expected.items()
            ]
    return including("traits") + "using namespace cusmith;\n" + "\n".join(lines)


@pytest.mark.parametrize("sm", [75, 90])
def test_the_traits_agree_with_explain_in_both_passes(tmp_path, sm):
    nvcc(tmp_path, assertions(sm), "-c", sm=sm, include=INCLUDE)


def test_a_config_with_pointers_does_not_make_a_scatters_array_a_constant(tmp_path):
    """Pointers have the arithmetic of integers, and a number as the values is a constant."""
    include = generate(
        tmp_path, "{atomics: {types: pointer}, scatter: {types: f32, operations: add}}"
    )
    call = """auto call(float* out, const int* index, const float* values) {
        return cusmith::scatter<cusmith::op::add>(out, 9, index, values, 9); }"""

    def loads(*headers):
        kernels = ptx(tmp_path, including(*headers) + call, "-Ofc=max", include=include)
        return (tmp_path / "result").read_text().count("\tld."), len(kernels)

    assert loads("atomic/pointer", "scatter/f32") == loads("scatter/f32") != (0, 0)
