"""No two outputs define one macro, and none defines one of an earlier release."""

import re
from itertools import product

from generator.api import load_plan
from generator.emit import output_files
from generator.emit.macros import macro_prefix
from support import ROOT, write


def headers(folder, config):
    files = output_files(load_plan(write(folder / "config.yaml", config)))
    return "".join(text for path, text in files.items() if path.startswith("include/"))


def test_every_macro_of_the_headers_has_the_prefix(tmp_path):
    config = (ROOT / "config.yaml").read_text()
    text = headers(tmp_path, re.sub("(?m)^namespace:.*", "", config) + "\nnamespace: acme::gpu")
    defined = re.findall(r"(?m)^# *define (\w+)", text)
    assert "acme_gpu_FUNCTION" in defined
    assert [name for name in defined if not name.startswith("acme_gpu_")] == []
    assert "CUSMITH_CHECKED" in text
    assert "CUSMITH_FUNCTION" not in text


def test_no_namespace_has_the_macros_of_another():
    names = ["a", "A", "a_a", "a_1", "a_3", "a1", "PTX", "a_PTX"]
    namespaces = ["::".join(each) for n in (1, 2, 3) for each in product(names, repeat=n)]
    macros = {macro_prefix(each) + name for each in namespaces for name in ("ATOM", "PTX_ATOM")}
    assert len(macros) == 2 * len(namespaces)
    assert macro_prefix("CUSMITH") != "CUSMITH_"


def test_an_expression_keeps_its_words(tmp_path):
    config = """
        custom_types: {t: {cpp: T, size: 4, operations: {f: "mine(a, CUSMITH_SM)"}}}
        atomics: [{types: t, operations: f}]"""
    assert "return mine(a, CUSMITH_SM);" in headers(tmp_path, config)
