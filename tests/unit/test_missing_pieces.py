"""A contributor who forgets a piece of a new operation or algorithm is told which."""

from dataclasses import replace

import pytest

from generator.catalog.operations import OPERATIONS
from generator.catalog.types import TYPES
from generator.planning import reducers
from generator.planning.identities import identity
from generator.planning.records import Function
from generator.planning.reducer_algorithms import TakeAndPut


def test_an_identity_that_a_type_lacks_is_named():
    operation = replace(OPERATIONS["add"], name="spread", identity="middle")
    with pytest.raises(LookupError, match="spread starts from middle; f32 has none"):
        identity(Function(TYPES["f32"], operation))


def test_an_algorithm_without_a_macro_is_named(output, monkeypatch):
    monkeypatch.setattr(reducers, "TakeAndPut", type("ByMagic", (TakeAndPut,), {}))
    with pytest.raises(LookupError, match="the algorithm ByMagic has no macro"):
        output("reducers: {types: f32, operations: mul}")
