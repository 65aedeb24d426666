"""What compiles, what must not, and what it costs."""

import re

import pytest

from compilers import ALL, INCLUDE, TOOLKIT, nvcc, nvrtc
from generator.catalog.types import TYPES
from support import GENERATED, cusmith, run, write
from tiers import sampled

TOOLKIT_HEADERS = ("cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h")
REFUSED = [
    ("atomic::add(i, 1.5F);", "deleted function"),
    ("atomic::store(i, 1.0);", "deleted function"),
    ("make_reducer<op::add>(i, 1).update(0, 0.5);", "deleted function"),
    ("make_reducer<op::add>((float*)i, 1).update(0.5F, 0);", "are the arguments swapped"),
    ("make_reducer<op::add>((float*)i, 1).update_unchecked(0.5F, 0);", "swapped"),
    ("((shared::tile<int, 4, 4>*)i)->operator()(0, 0.5F) = 1;", "deleted function"),
    ("((shared::square_u32*)i)->load(0.5, 0);", "deleted function"),
    ("((shared::square_u32*)i)->store(0, 0.5F, {});", "deleted function"),
    ("shared::warp_strided<int>()[0.5F] = 1;", "deleted function"),
    ("shared::byte_scratch(4).data(0.5F) = 1;", "can't be a float"),
    ("((arg_max<float>*)i)->update(0, 0.5F);", "are the arguments swapped"),
    ("make_reducer<op::exact_sum>((exact_sum<float>*)i, 1).update(0.5F, 0.5F);", "swapped"),
    ("((exact_sum<float>*)i)->update(0.1);", "would round this term"),
    ("((exact_sum<float>*)i)->update(*i);", "would round this term"),
    ("((fixed_sum<float>*)i)->update(0.1, fixed_scale::with_unit(0));", "would round this term"),
    ("atomic::load(i, order::release);", "a load can't release"),
    ("atomic::store(i, 1, order::acquire);", "a store can't acquire"),
    ("atomic::add(i, 1, 2);", "takes an order and a scope"),
    ("aligned_size_t<24> size(48);", "must be a power of two"),
    ("constexpr aligned_size_t<16> size(20);", "the_size_is_no_multiple_of_its_alignment"),
    ("atomic::set_bit(i, 1.5F);", "deleted function"),
    ("atomic::fence(scope::device);", "a fence takes an order"),
    ("atomic::add(static_cast<const int*>(i), 1);", "a cell that is const"),
    ("aligned_buffer<int, 4> buffer; buffer[1.5F] = 1;", "deleted function"),
    ("aligned_buffer<i4, 8> buffer; buffer[1.5] = i4(1);", "deleted function"),
    ("aligned_buffer<i4, 8> buffer; buffer.word(0.5F) = 1;", "deleted function"),
    ("aligned_buffer<i4, 8> buffer; buffer.data()[0.5F] = i4(1);", "deleted function"),
    ("aligned_buffer<i4, 8> buffer; buffer[1].set(i4(1), order::release);", "takes a scope"),
    ("aligned_size_t<16> size(16.5);", "deleted function"),
    ("copy(i, i + 8, 4.5F);", "not a float"),
    ("reinterpret<double>(*i);", "two types of the same size"),
    ("reinterpret<float&>(*i);", "not a reference"),
]


@pytest.mark.parametrize(("statement", "message"), REFUSED)
def test_a_misuse_does_not_compile(statement, message):
    """By NVRTC, which has nvcc's front end and starts faster."""
    headers = ("atomic/i32", "reducer/i32", "reducer/f32", "buffer/i4", "copy", "shared")
    source = "".join(f"#include <cusmith/{name}.cuh>\n" for name in headers)
    source += f"using namespace cusmith;\n__global__ void k(int* i) {{ {statement} }}"
    log = nvrtc(source, "-arch=compute_90")
    assert "error" in log
    assert message in log


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("atomic::set_bit(cells, 16);", "the bit's index is outside the cell"),
        ("atomic::clear_bit(cells, -1);", "the bit's index is outside the cell"),
        ("atomic::set_bit(cells, (1ULL << 32) + 5);", "the bit's index is outside the cell"),
        ("atomic::add((short*)((char*)cells + 3), 1);", "not aligned to its size"),
    ],
)
def test_a_check_that_is_on_in_every_build(tmp_path, statement, message):
    source = f"""#include <cusmith/atomic/i16.cuh>
        using namespace cusmith;
        int main() {{ short cells[4] = {{}}; atomic::set_bit(cells, 15); {statement} }}"""
    program = tmp_path / "program"
    run("g++", "-std=c++17", "-DNDEBUG", INCLUDE, write(tmp_path / "a.cpp", source), "-o", program)
    done = run(program, check=False)
    assert done.returncode != 0
    assert message in done.stdout


def test_macros_named_min_and_max_break_no_header(tmp_path):
    """As windows.h defines them."""
    include = GENERATED / "include"
    headers = (path.relative_to(include) for path in sorted(include.rglob("*.cuh")))
    source = (
        "#define min(a, b) ((a) < (b) ? (a) : (b))\n#define max(a, b) ((a) > (b) ? (a) : (b))\n"
    )
    # The toolkit's own headers come first, since they are not ours to mend.
    source = "".join(f"#include <{name}>\n" for name in TOOLKIT_HEADERS) + source
    source += "".join(f"#include <{path}>\n" for path in headers if "detail" not in path.parts)
    source += """template <class T>
        __host__ __device__ void extremes(T* p, T x) {
          (cusmith::atomic::max)(p, x);
          (cusmith::atomic::min)(p, x, cusmith::scope::block);
          p[1] = cusmith::atomic::fetch_max(p, x);
          cusmith::make_reducer<cusmith::op::min>(p, 1).update(0, x);
        }
        template <class... T>
        __global__ void k(T*... p) { (extremes(p, p[2]), ...); }
        template __global__ void k(int*, float*, __half*, __half2*);
        void on_host(float* p) { extremes(p, max(p[1], p[2])); }"""
    nvcc(tmp_path, source, "-c")


def test_before_sm_90_only_a_wide_cell_in_device_code_fails(tmp_path):
    source = ALL + "void on_host(double2* p) { atomic::add(p, *p); }\n"
    source += "__global__ void sum(double2* p) { make_reducer<op::add>(p, 1).update(0, *p); }\n"
    nvcc(tmp_path, source, "-c", sm=80)
    source += "__global__ void k(double2* p) { atomic::add(p, *p); }"
    done = nvcc(tmp_path, source, "-c", sm=80, check=False)
    assert done.returncode != 0
    assert "a_16_byte_atomic_needs_sm_90" in done.stdout


@pytest.mark.parametrize(
    ("struct", "message"),
    [
        ("struct alignas(4) S { int a; };", "size is not 8"),
        ("struct S { int a, b; };", "alignment is not 8"),
        ("struct S { long a; S(const S&); };", "not trivially copyable"),
    ],
)
def test_a_wrong_custom_type_names_its_entry(tmp_path, struct, message):
    config = "custom_types: {mine: {cpp: S, size: 8}}\natomics: {types: mine}"
    cusmith("generate", write(tmp_path / "config.yaml", config))
    include = f"-I{tmp_path}/generated/include"
    done = nvcc(tmp_path, f"{struct}\n{ALL}", "-cubin", include=include, check=False)
    assert any(
        "custom_types.mine in the config" in line and message in line
        for line in done.stdout.splitlines()
    )


def test_a_char_in_a_struct_that_may_lie_in_either_space(tmp_path):
    source = """struct alignas(2) S { unsigned char a, b; };
        __global__ void k(S* global, bool staged) {
          __shared__ S copy;
          S* s = global;
          if (staged) { copy = *global; __syncthreads(); s = &copy; }
          global[1].a = atomic::fetch_or(&s->a, 1) + atomic::load(&s->b);
        }"""
    nvcc(tmp_path, ALL + source, "-cubin")


@pytest.mark.parametrize("types", sampled([".*", "f16|u128|i4"], "f16|u128|i4"))
def test_each_header_compiles_alone(tmp_path, types):
    include = GENERATED / "include"
    headers = [path.relative_to(include) for path in sorted(include.rglob("*.cuh"))]
    flags = [INCLUDE, f"-I{TOOLKIT}/include"]
    for header in (path for path in headers if "detail" not in path.parts):
        if header.stem in TYPES and not re.fullmatch(types, header.stem):
            continue
        source = f"#include <{header}>\n"
        run("g++", "-std=c++17", "-fsyntax-only", *flags, write(tmp_path / "alone.cpp", source))
        assert nvrtc(source, "--device-int128", "-arch=compute_90", *flags) == "", header


@pytest.mark.parametrize(
    "name", ["u8", "i32", "i64", "f32", "f64", "u128", "c64", "f32x4", "pointer"]
)
def test_a_types_header_adds_under_a_tenth_to_an_empty_file(tmp_path, name):
    empty = lines(tmp_path, "")
    assert empty < lines(tmp_path, f"#include <cusmith/atomic/{name}.cuh>") <= 1.1 * empty


def test_the_traits_add_under_a_tenth_to_an_empty_file(tmp_path):
    assert lines(tmp_path, "#include <cusmith/traits.cuh>") <= 1.1 * lines(tmp_path, "")


def lines(folder, source):
    path = write(folder / "source.cu", source)
    return run("nvcc", "-E", "-arch=sm_90", INCLUDE, path).stdout.count("\n")
