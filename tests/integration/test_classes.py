"""The test files that are built by default stand for all of the root config's."""

import re

from compilers import class_of, explained
from support import GENERATED, ROOT


def test_each_class_of_variant_is_in_a_listed_file():
    names = re.findall(r"(?m)^cusmith_matrix/(\w+)", (ROOT / "tests/classes.txt").read_text())
    text = "".join((GENERATED / f"tests/{name}.cu").read_text() for name in names)
    tested = set(re.findall(r"#include <cusmith/(\w+)/(\w+)\.cuh>", text))
    cells = explained(90, ("atomic", "reducer", "scatter"))
    # In global memory, a scatter's algorithm is that of a reducer.
    cells = [each for each in cells if (each["family"], each["space"]) != ("scatter", "global")]
    covered = {class_of(each) for each in cells if (each["family"], each["type"]) in tested}
    assert len(covered) > 40
    assert {class_of(each) for each in cells} - covered == set()
