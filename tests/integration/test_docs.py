"""The code in the README and the docs works, and their links lead somewhere."""

import re

import pytest

from compilers import nvcc
from support import GENERATED, ROOT, SMALL, cusmith, run, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(*languages):
    """Each block of code, with the last config and all the headers above it on its page."""
    for page in PAGES:
        config, headers = None, {}
        found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), flags=re.M | re.S)
        for number, (language, code) in enumerate(found):
            config = code if language == "yaml" else config
            if header := re.match(r"// (\w+\.h)\n", code):
                headers = headers | {header[1]: code}
            elif language in languages:
                yield pytest.param(code, config, headers, id=f"{page.name}-{number}")


@pytest.mark.parametrize(("code", "config", "headers"), list(blocks("cpp", "yaml")))
def test_a_config_generates_and_cpp_compiles(tmp_path, code, config, headers):
    for name, text in headers.items():
        write(tmp_path / name, text)
    folder = tmp_path / "generated" if config else GENERATED
    if config:
        cusmith("generate", write(tmp_path / "config.yaml", config))
    if code == config:
        code = f'#include "{next(folder.rglob("all.cuh"))}"'
    # Code generation is slow and has tests of its own, and only a plan's `build` needs CUB.
    quick = ["-ptx", "--fdevice-syntax-only"] + ["-DCUSMITH_NO_CUB"] * (".build(" not in code)
    nvcc(
        tmp_path,
        code,
        *quick,
        f"-I{ROOT}/examples/zbuffer",
        f"-I{tmp_path}",
        include=f"-I{folder}/include",
    )


@pytest.mark.parametrize(("code", "_config", "_headers"), list(blocks("cmake")))
def test_cmake_builds(tmp_path, code, _config, _headers):
    (tmp_path / "cusmith").symlink_to(ROOT)
    cusmith("generate", write(tmp_path / "config.yaml", SMALL), "-o", tmp_path / "third_party/gpu")
    include = "#include <cusmith/all.cuh>\n" * ("target_link_libraries" in code)
    write(tmp_path / "app.cpp", include + "int main() {}")
    head = "cmake_minimum_required(VERSION 3.25)\nproject(p CXX)\nadd_executable(app app.cpp)\n"
    tail = """if(NOT COMMAND cusmith_vendor AND NOT TARGET cusmith::headers)
        message(FATAL_ERROR "cusmith is not there")
        endif()"""
    write(tmp_path / "CMakeLists.txt", head + code + tail)
    places = [f"-Dcusmith_DIR={ROOT}/cmake", f"-DFETCHCONTENT_SOURCE_DIR_CUSMITH={ROOT}"]
    run("cmake", "-B", "build", "-DCUSMITH_URL=unused", *places, cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)


def links():
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            yield pytest.param(target, anchor, id=f"{page.name}-{path}#{anchor}")


@pytest.mark.parametrize(("target", "anchor"), list(links()))
def test_a_link_leads_somewhere(target, anchor):
    assert target.exists()
    if anchor:
        headings = re.findall(r"^#+ (.*)", target.read_text().lower(), flags=re.M)
        assert anchor in [re.sub(r"[^\w-]", "", each.replace(" ", "-")) for each in headings]
