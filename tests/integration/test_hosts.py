"""The headers without nvcc: on simulated warps, on Arm under QEMU, and for Windows under Wine."""

import re
import shutil
from pathlib import Path

import pytest

from compilers import INCLUDE, TOOLKIT
from support import GENERATED, ROOT, cusmith, run, write
from tiers import sampled

PROGRAM = Path(__file__).parent / "host_platform.cpp"
WARNINGS = ["-Wall", "-Wextra", "-Werror"]
CUDA = ["-isystem", TOOLKIT / "include"]
ARM = "aarch64-linux-gnu-g++"
MINGW = "x86_64-w64-mingw32-g++-posix"
# Narrow cells, and each kind of reducer's algorithm.
ON_WARPS = [
    "appender", "atomic_u8", "atomic_f16", "atomic_f32", "atomic_f64", "reducer_u8", "reducer_f16",
    "reducer_f32", "reducer_u128",
]  # fmt: skip
GNU_EXTENSIONS = re.compile(
    r"\b(__builtin_\w+|__atomic_\w+|__sync_\w+|__attribute__|__u?int128\w*|__typeof\w*|"
    r"__extension__|__PRETTY_FUNCTION__|__restrict__|__CHAR_UNSIGNED__|_Pragma|asm|__asm\w*)\b"
)
# No MSVC is to be had here, and so none of its headers.
C_LIBRARY = {
    "stdio.h": """extern "C" int printf(const char*, ...), fprintf(void*, const char*, ...);
                  extern "C" char* __iob_func();
                  #define stderr (__iob_func() + 96)""",
    "stdlib.h": 'extern "C" [[noreturn]] void abort();',
    "iterator": "namespace std { struct random_access_iterator_tag {}; }",
    "string.h": 'extern "C" void* memcpy(void*, const void*, decltype(sizeof(0)));',
}


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """Without the two overrides, Wine waits for someone to approve a download."""
    prefix = tmp_path_factory.mktemp("wine")
    settings = ["WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="]
    yield ["env", f"WINEPREFIX={prefix}", *settings, "wine"]
    run("wineserver", "-k", env={"WINEPREFIX": prefix}, check=False)
    shutil.rmtree(prefix)


@pytest.fixture(scope="module")
def without_halves(tmp_path_factory):
    """The toolkit's headers for half floats need MSVC's standard library."""
    folder = tmp_path_factory.mktemp("output")
    config = """
        orders: [acquire, release, acq_rel, seq_cst]
        atomics:
          - types: &types [bool, i8, u8, i16, i32, u32, i64, u64, i128, u128, f32, f64, c64, c128]
            operations: all
        reducers: [{types: *types, operations: all}]
        buffers: [{types: *types, alignments: [16]}, {types: [u4], alignments: [4]}]
        shared_memory: {types: *types, layouts: {scratch: {keys: {type: u64}}}}"""
    cusmith("generate", write(folder / "config.yaml", config))
    return folder / "generated/include"


def build_cases(folder, cases, *settings):
    makefile = ROOT / "tests/simulator/Makefile"
    where = [f"GENERATED={GENERATED}", f"OUT={folder}", f"CUDA={TOOLKIT}"]
    run("make", "-f", makefile, f"CASES={' '.join(cases)}", *where, *settings)


def passed(done):
    return int(re.search(r"(\d+) cases passed and 0 failed", done.stdout)[1])


@pytest.fixture(scope="module")
def simulator(tmp_path_factory):
    """One folder for all cases, so that the harness is built once."""
    return tmp_path_factory.mktemp("simulator")


@pytest.mark.parametrize(
    "cases", sampled(ON_WARPS, "appender", "atomic_f16", "atomic_f32", "reducer_u8", "reducer_f32")
)
def test_cases_on_simulated_warps(simulator, cases):
    build_cases(simulator, [cases])
    assert passed(run(simulator / "cases")) > 5


@pytest.mark.release
def test_cases_on_arm(tmp_path):
    cases = ["atomic_u8", "atomic_c128", "reducer_f16"]
    build_cases(tmp_path, cases, "DEVICE=none", f"CXX={ARM}", "LDFLAGS=-static")
    for name in ("u8 as char", "c128", "f16"):
        assert passed(run("qemu-aarch64", tmp_path / "cases", name)) > 5


@pytest.mark.release
def test_cases_on_windows(tmp_path, wine):
    cases = ["atomic_i32", "atomic_c128", "reducer_bf16"]
    build_cases(tmp_path, cases, "DEVICE=none", f"CXX={MINGW}", "LDFLAGS=-static")
    for name in ("i32 as long", "c128", "bf16"):
        assert passed(run(*wine, tmp_path / "cases.exe", name)) > 5


def build_program(folder, *command):
    run(
        *command, "-std=c++17", "-O2", *WARNINGS, *CUDA, "-pthread", PROGRAM, "-o", folder / "a.exe"
    )
    return folder / "a.exe"


@pytest.mark.parametrize("compiler", ["g++", "clang++-22"])
@pytest.mark.parametrize("flags", [[], ["-ffast-math", "-funsigned-char"]], ids=str)
def test_the_platform_on_this_host(tmp_path, compiler, flags, without_halves):
    program = build_program(tmp_path, compiler, *flags, f"-I{without_halves}")
    assert run(program).stdout.startswith("0 failures; long has 64 bits")


@pytest.mark.release
def test_the_platform_on_arm(tmp_path):
    done = run("qemu-aarch64", build_program(tmp_path, ARM, "-static", INCLUDE))
    assert done.stdout.startswith("0 failures; long has 64 bits, char is unsigned")


@pytest.mark.release
def test_the_platform_with_mingw(tmp_path, wine):
    done = run(*wine, build_program(tmp_path, MINGW, "-static", INCLUDE))
    assert "0 failures; long has 32 bits, char is signed, int128 1" in done.stdout


def as_msvc(folder, include):
    """clang's MSVC mode, less its 128-bit integers."""
    for name, text in C_LIBRARY.items():
        write(folder / "library" / name, "#pragma once\n" + text)
    mode = ["--target=x86_64-pc-windows-msvc", "-ffreestanding", "-U__SIZEOF_INT128__", "-mcx16"]
    return [
        "clang++-22",
        *mode,
        "-std=c++17",
        "-isystem",
        folder / "library",
        *CUDA,
        f"-I{include}",
    ]


@pytest.mark.release
@pytest.mark.parametrize("char", ["signed", "unsigned"])
def test_the_platform_in_msvc_mode(tmp_path, wine, without_halves, char):
    # MSVC announces an unsigned char by its own macro alone.
    flags = [
        f"-f{char}-char",
        "-U__CHAR_UNSIGNED__",
        "-O2",
        *WARNINGS,
        "-Wno-deprecated-declarations",
    ]
    # These would need MSVC's run-time library.
    flags += ["-fno-threadsafe-statics", "-fno-exceptions", "-mno-stack-arg-probe"]
    run(*as_msvc(tmp_path, without_halves), *flags, "-c", PROGRAM, "-o", tmp_path / "a.obj")
    run(MINGW, "-static", tmp_path / "a.obj", "-Wl,--defsym=_fltused=0", "-o", tmp_path / "a.exe")
    done = run(*wine, tmp_path / "a.exe")
    assert f"0 failures; long has 32 bits, char is {char}, int128 0" in done.stdout


@pytest.mark.parametrize("side", ["plain C++", "nvcc's host pass", "nvcc's device pass"])
def test_msvc_sees_no_gnu_extension(tmp_path, side):
    """clang's MSVC mode would accept them. Other people's headers are left out."""
    include = shutil.copytree(GENERATED / "include", tmp_path / "include")
    for path in include.rglob("*.cuh"):
        write(path, re.sub(r"(?m)^#include <.*", "", path.read_text()))
    nvcc = ["-D__CUDACC__", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0"]
    flags = {"plain C++": [], "nvcc's host pass": nvcc}.get(side, [*nvcc, "-D__CUDA_ARCH__=900"])
    wanted = sorted(include.glob("cusmith/*.cuh"))
    source = write(tmp_path / "all.cpp", "".join(f'#include "{path}"\n' for path in wanted))
    text = run(
        *as_msvc(tmp_path, include), "-U__clang__", "-U__GNUC__", *flags, "-E", "-P", source
    ).stdout
    assert "_InterlockedCompareExchange128" in text or "device" in side
    # MSVC has the first too, and nvcc reads the others itself, in device code.
    allowed = {"__builtin_bit_cast", *([] if side == "plain C++" else ["asm", "__restrict__"])}
    assert set(GNU_EXTENSIONS.findall(text)) - allowed == set()


def test_gnu_extensions_stay_in_the_platform_folder():
    """128-bit integers have no other spelling, and the test above shows that MSVC meets none."""
    headers = [
        path
        for path in GENERATED.glob("include/**/*.cuh")
        if "platform" not in path.relative_to(GENERATED).parts
    ]
    assert len(headers) > 100
    for path in headers:
        found = GNU_EXTENSIONS.findall(re.sub(r"//.*", "", path.read_text()))
        assert [name for name in found if "int128" not in name and name != "__restrict__"] == [], (
            path
        )
