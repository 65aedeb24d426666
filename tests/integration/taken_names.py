"""Asks the compilers which names are taken, and writes generator/config/taken_names.txt:

PYTHONPATH=.:tests python tests/integration/taken_names.py
"""

import re
import tempfile
import textwrap
from collections import defaultdict
from pathlib import Path

from compilers import TOOLKIT, TOOLS
from generator.catalog.types import TYPES
from generator.config.cpp_names import KEYWORDS, TAKEN_NAMES, is_reserved
from support import GENERATED, run, write

TOOLKITS = [TOOLKIT, TOOLS / "cuda-12.0", TOOLS / "cuda-12.9"]
_HEAD = """\
# Names that the C library and the CUDA toolkit have taken, by kind.
# Written by tests/integration/taken_names.py. Don't edit.
"""


def _free(names):
    return sorted({name for name in names if name not in KEYWORDS and not is_reserved(name)})


class Unit:
    """Asks one compiler about what follows some includes."""

    def __init__(self, path, command, headers):
        self._path, self._command = path, command
        self._head = "".join(
            f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in sorted(headers)
        )
        self._nvcc = path.suffix == ".cu"
        text = self._run("", "-E", "-Xcompiler=-dD" if self._nvcc else "-dD")
        self.macros = {}
        for verb, name, rest in re.findall(r"^#(define|undef) (\w+)(.*)", text, flags=re.M):
            self.macros.pop(name, None)
            if verb == "define":
                self.macros[name] = rest
        code = re.sub(r"^#.*", "", text, flags=re.M)
        self.words = _free(re.findall(r"\b[A-Za-z_]\w*", code))

    def _run(self, text, *flags):
        write(self._path, self._head + text)
        return run(*self._command, "-w", *flags, self._path, check=False).stdout

    def object_macros(self):
        """Not those that only turn one free name into another."""

        def harmful(name):
            value = self.macros[name].strip()
            if value != name and value in self.macros:
                return harmful(value)
            return not (re.fullmatch(r"[A-Za-z_]\w*", value) and _free([value]))

        return {n for n in _free(self.macros) if self.macros[n][:1] != "(" and harmful(n)}

    def function_macros(self):
        return {name for name in _free(self.macros) if self.macros[name][:1] == "("}

    def refused(self, lines):
        """The keys of the lines that don't compile."""
        flags = ["-cubin", "-Xcudafe=--error_limit=999999"] if self._nvcc else ["-fsyntax-only"]
        text = '#line 1 "asked"\n' + "\n".join([*lines.values(), "int* stop = 1;"])
        log = self._run(text, *flags, "-o", self._path.with_suffix(".out"))
        numbers = {int(n) - 1 for n in re.findall(r"^asked[(:](\d+)\S* error", log, flags=re.M)}
        assert len(lines) in numbers, log[-2000:]
        return {key for number, key in enumerate(lines) if number in numbers}

    def globals(self):
        names = set(self.words) - self.object_macros()
        return self.refused({name: f"namespace {name} {{}}" for name in sorted(names)})


def _system_headers(*patterns):
    texts = (path.read_text() for pattern in patterns for path in GENERATED.glob(pattern))
    names = {name for text in texts for name in re.findall(r"^#include <(.+)>", text, flags=re.M)}
    return {name for name in names if not name.startswith(("cusmith/", "catch2/"))}


def of_toolkit(folder, toolkit):
    """What every CUDA file sees, with the headers of the catalog's types."""
    headers = {type_.header for type_ in TYPES.values()} - {""}
    command = [toolkit / "bin/nvcc", "-arch=sm_90"]
    unit = Unit(folder / "names.cu", command, headers)
    names = unit.globals()
    values = unit.refused({name: f"using {name}_is = ::{name};" for name in sorted(names)})
    found = {
        "macros": unit.object_macros(),
        "function_macros": unit.function_macros(),
        "values": values,
        "types": names - values,
    }
    # A config may name a type of these two as its own.
    unit = Unit(folder / "names.cu", command, {*headers, "cuComplex.h", "stdint.h"})
    suspects = [name for name in unit.words if re.search("_t$|Complex$", name)]
    no_types = unit.refused({name: f"using {name}_is = ::{name};" for name in suspects})
    pairs = {
        (name, type_.name, cpp): (
            f"static_assert(!same<::{name}, {cpp}> || sizeof({cpp}) != {type_.size});"
        )
        for name in sorted(found["types"] | (set(suspects) - no_types))
        for type_ in TYPES.values()
        for cpp in type_.spellings
        if type_.kind not in ("packed", "pointer") and cpp != "char"
    }
    same = "template <class, class> constexpr bool same = false;"
    same += "template <class T> constexpr bool same<T, T> = true;"
    for name, built_in, _ in unit.refused({None: same} | pairs):
        found.setdefault(built_in, set()).add(name)
    return found


def of_tests(folder):
    """What the generated tests see, through the standard library."""
    headers = _system_headers("tests/**/*.?pp")
    unit = Unit(folder / "names.cpp", ["g++", f"-I{TOOLKIT}/include"], headers)
    return {"test_macros": unit.object_macros(), "test_globals": unit.globals()}


def hidden_and_missed(folder, names):
    """Those of the global `names` that the generated code misses, if its namespace hides them."""
    files = [GENERATED / "include/cusmith/all.cuh", *sorted(GENERATED.glob("tests/harness/*.*h*"))]
    hiding = "".join(f"namespace {name} {{}}\n" for name in sorted(names))
    source = f"namespace outer {{ inline namespace a {{ {hiding} }} }}\n"
    source += f"namespace outer {{ inline namespace b {{ {hiding} }} }}\n"
    source += "#define cusmith outer::cusmith\n"
    source += "".join(f'#include "{path}"\n' for path in files)
    flags = [f"--cuda-path={TOOLKIT}", "--cuda-gpu-arch=sm_90", f"-I{GENERATED}/include"]
    flags += ["-std=c++17", "-fsyntax-only", "-w", "-ferror-limit=0", "-DCUSMITH_CHECKED"]
    missed = set()
    for side in ("--cuda-host-only", "--cuda-device-only"):
        done = run("clang++-22", *flags, side, write(folder / "hidden.cu", source), check=False)
        found = set(re.findall(r"reference to '(\w+)' is ambiguous", done.stdout))
        assert "fatal error" not in done.stdout, done.stdout[-2000:]
        missed |= found
    return missed


def derive(folder):
    kinds = defaultdict(set)
    for found in (*(of_toolkit(folder, toolkit) for toolkit in TOOLKITS), of_tests(folder)):
        for kind, names in found.items():
            kinds[kind] |= names
    kinds["values"] -= kinds["types"]
    kinds["test_macros"] -= kinds["macros"]
    kinds["test_globals"] -= kinds["values"] | kinds["types"]
    # One error can hide the next.
    while missed := hidden_and_missed(folder, hideable(kinds) - kinds["used"]):
        kinds["used"] |= missed
    return kinds


def hideable(kinds):
    names = kinds["values"] | kinds["types"] | kinds["test_globals"]
    return {name for name in names - kinds["macros"] if not re.match("cuda[A-Z]", name)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        blocks = [
            f"\n[{kind}]\n{textwrap.fill(' '.join(sorted(names)), 100, break_long_words=False)}\n"
            for kind, names in sorted(derive(Path(scratch)).items())
        ]
    write(TAKEN_NAMES, _HEAD + "".join(blocks))
