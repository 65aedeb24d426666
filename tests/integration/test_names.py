"""The names of a config mean the user's own things, whatever the headers call theirs."""

import json
import re
import shutil

import pytest

from compilers import nvcc
from generator import ConfigError
from generator.api import load_plan
from generator.config.cpp_names import KEYWORDS, is_reserved
from support import GENERATED, cusmith, run, write


def compile_output(folder, config, before="", after=""):
    cusmith("generate", write(folder / "config.yaml", json.dumps(config)))
    top = config.get("namespace", "cusmith").replace("::", "/")
    source = f"{before}\n#include <{top}/all.cuh>\n{after}"
    include = f"-I{folder}/generated/include"
    return nvcc(folder, source, "-c", include=include, check=False)


def words_of_the_headers():
    code = "".join(path.read_text() for path in GENERATED.glob("include/**/*.cuh"))
    words = set(re.findall(r"\b[A-Za-z_]\w*", re.sub(r'//.*|".*"', "", code)))
    words |= {"index", "min", "max", "time", "y0", "float3", "Options"}
    # A name that is a macro, or one of the runtime's, is for the compiler to refuse.
    foreign = re.compile(r"(cusmith_)?[A-Z][A-Z0-9_]+$|_|cuda[A-Z]|atomic[A-Z]|stderr$")
    return sorted(w for w in words - KEYWORDS if not is_reserved(w) and not foreign.match(w))


def accepted(folder, config_with, words):
    """The config with all the words that the generator doesn't refuse, alone or together."""
    for word in list(words):
        try:
            load_plan(write(folder / "one.yaml", json.dumps(config_with([word]))))
        except ConfigError:
            words.remove(word)
    assert len(words) > 500
    return config_with(words)


def as_regions(words):
    regions = [{word: "c64", "last_one": "c128"} for word in words]
    return {"shared_memory": {"layouts": {f"all_{n}": each for n, each in enumerate(regions)}}}


def as_layouts(words):
    layouts = {word: {"first_one": "c64"} for word in {w.lower(): w for w in words}.values()}
    return {"shared_memory": {"layouts": layouts | {"zz": {"last_one": "c128"}}, "types": "c64"}}


def as_tiles(words):
    tile = {"type": "c64", "rows": 2, "columns": 2, "access": "row_vectors"}
    tiles = dict.fromkeys({word.lower(): word for word in words}.values(), tile)
    return {"shared_memory": {"tiles": tiles, "layouts": {"zz": {"last_one": "c128"}}}}


def as_operations(words):
    operations = dict.fromkeys({w.lower(): w for w in words}.values(), "b")
    return {
        "custom_types": {"mine": {"cpp": "Mine", "size": 4, "operations": operations}},
        "atomics": {"types": ["mine", "u8"], "operations": "all"},
    }


def as_types(words):
    names = list({word.lower(): word for word in words}.values())
    types = {name: {"cpp": f"Many<{n}>", "size": 4} for n, name in enumerate(names)}
    return {"custom_types": types, "atomics": {"types": [*names, "u8"]}}


@pytest.mark.release
@pytest.mark.parametrize("config_with", [as_regions, as_layouts, as_tiles, as_operations, as_types])
def test_each_word_of_the_headers_compiles_as_a_name_or_is_refused(tmp_path, config_with):
    config = accepted(tmp_path, config_with, words_of_the_headers())
    config["reducers"] = {"types": "u8", "operations": "all"}
    types = "struct Mine { int n; }; template <int> struct Many { int n; };"
    done = compile_output(tmp_path, config, types)
    assert done.returncode == 0, done.stdout[:6000]


def test_a_global_name_serves_as_an_inner_namespace(tmp_path):
    parts = ["random", "select", "exp", "alloca", "min", "index"]
    entry = {"types": ["u8", "f32"], "operations": "all"}
    config = {"namespace": "::".join(["acme", *parts]), "atomics": entry, "reducers": entry}
    done = compile_output(tmp_path, config)
    assert done.returncode == 0, done.stdout


def test_a_template_argument_is_the_users_own(tmp_path):
    before = """#define real float
        struct copy {}; struct T {}; namespace detail { struct u32 {}; }
        template <class...> struct Pair { int n; };
        using Meant = Pair<copy, T, detail::u32, real>;"""
    cpp = "Pair<copy, T, detail::u32, real>"
    config = {
        "custom_types": {"p": {"cpp": cpp, "size": 4, "operations": {"f": "b"}}},
        "atomics": {"types": "p", "operations": "f"},
        "buffers": {"types": "p"},
        "shared_memory": {"types": "p", "layouts": {"s": {"r": "p"}}},
    }
    after = """__global__ void k(cusmith::shared::s s, cusmith::aligned_buffer<Meant, 4, 16>* b) {
        Meant* cell = s.r();
        cusmith::atomic::f(cell, (*b)[0]);
    }"""
    done = compile_output(tmp_path, config, before, after)
    assert done.returncode == 0, done.stdout


def test_a_configs_own_names_win_over_later_built_ins(tmp_path):
    mine = dict.fromkeys(("absmax", "add_ftz", "fixed_sum", "fence"), "Half{7}")
    config = {
        "custom_types": {
            "pointer": {"cpp": "Half", "like": "f32", "operations": mine},
            "f32x4": {"cpp": "float4", "size": 16, "operations": {"add": "float4{7, 7, 7, 7}"}},
            "float3": {"cpp": "Three", "size": 4},
        },
        "atomics": {"types": ["pointer", "f32x4", "float3", "f32"], "operations": "all"},
        "reducers": {"types": "pointer", "operations": "all"},
    }
    checks = "".join(
        f"h.x = 0; cusmith::atomic::{name}(&h, Half{{1}}); if (h.x != 7) return 1;" for name in mine
    )
    checks += "cusmith::atomic::add(&v, v); return v.x != 7;"
    before = "struct Half { float x; }; struct Three { int n; };"
    done = compile_output(
        tmp_path, config, before, f"int main() {{ Half h; float4 v{{}}; {checks} }}"
    )
    assert done.returncode == 0, done.stdout
    run("nvcc", shutil.copy(tmp_path / "result", tmp_path / "result.o"), "-o", tmp_path / "program")
    run(tmp_path / "program")


@pytest.mark.parametrize(
    ("entry", "struct", "message", "mended_entry", "mended_struct"),
    [
        ({"size": 8}, "S { float x, y; }", "alignas(8)", {}, "alignas(8) S { float x, y; }"),
        ({"like": "c64"}, "S { float x, y; }", "alignof as 'align'", {"align": 4}, None),
        ({"size": 8, "align": 4}, "S { double x; }", "alignof as 'align'", {"align": 8}, None),
        ({"size": 8}, "S { int x; }", "sizeof as 'size'", {"size": 4}, None),
        ({"size": 4}, "S { int x; ~S(); }", "to the compiler", {}, "S { int x; }"),
    ],
)
def test_the_remedy_for_a_wrong_custom_type_works(
    tmp_path, entry, struct, message, mended_entry, mended_struct
):
    def compile_(entry, struct):
        config = {"custom_types": {"s": {"cpp": "S"} | entry}, "buffers": {"types": "s"}}
        return compile_output(tmp_path, config, f"struct {struct};")

    [error] = re.findall(r"error.*", compile_(entry, struct).stdout)[:1]
    assert "custom_types.s in the config" in error
    assert message in error
    assert compile_(entry | mended_entry, mended_struct or struct).returncode == 0
