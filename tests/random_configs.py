"""Valid configs, drawn at random. Each section and list is present, absent or empty."""

from dataclasses import replace

from generator.catalog.architectures import ORDERS, SCOPES, SHARED_KIB
from generator.catalog.banks import FRAGMENTS, PIECE_BYTES
from generator.catalog.operations import atomic_operations
from generator.catalog.reducers import CELL_OPERATIONS, reducer_operations
from generator.catalog.scatter import scatter_operations
from generator.catalog.types import TYPES
from generator.config.custom import LIKE_TYPES

_NAMESPACES = ["cusmith", "acme::gpu", "a::detail", "atomic", "op::shared", "my_lib::random"]
_CELLS = {name: type_ for name, type_ in TYPES.items() if type_.kind != "packed"}
# What the custom types below need declared, as `mine.h`.
CUSTOM_HEADER = """#pragma once
template <int Size, int Align> struct alignas(Align) Like { unsigned char bytes[Size]; };
enum class Level : short { low, high };
"""


def random_config(random, most=3):
    """As a dictionary. No list is longer than `most`."""
    return _Drawer(random, most).config()


class _Drawer:
    def __init__(self, random, most):
        self._random, self._most = random, most
        self._types = dict(_CELLS)
        self._has_sm_90 = random.random() < 0.6

    def config(self):
        random = self._random
        custom = self._custom_types() if random.random() < 0.4 else random.choice([{}, None])
        sections = {
            "namespace": random.choice(_NAMESPACES),
            "orders": self._some(ORDERS),
            "scopes": self._some(SCOPES),
            "atomics": self._entries(atomic_operations, atomic=True),
            "reducers": self._entries(reducer_operations),
            "scatter": self._entries(scatter_operations),
            "buffers": [self._buffers()],
            "shared_memory": self._shared_memory(),
            "format": {},
        }
        some = random.choice([None, [], [90, *self._some(SHARED_KIB)]])
        architectures = some if self._has_sm_90 else [75]
        config = self._thinned(sections) | {"architectures": architectures, "custom_types": custom}
        return self._with_own_operations(config) if random.random() < 0.5 else config

    def _with_own_operations(self, config):
        """A user's operation on a built-in type, a struct of any size, and an aggregate."""
        random = self._random
        numbers = [name for name, type_ in LIKE_TYPES.items() if type_.size <= 8]
        number, align = random.choice(numbers), random.choice([1, 4, 16])
        size = align * random.randint(1, 256 // align)
        own = {"expression": "b", "identity": "{}", "settles": random.random() < 0.5}
        fields = {"own": {"type": number, "operation": "last"}}
        for name in self._some(numbers):
            named = [
                each for each in reducer_operations(TYPES[name]) if each not in CELL_OPERATIONS
            ]
            field = {"type": name, "operation": random.choice(named)}
            fields[f"of_{name}"] = field | self._thinned({"count": "3"})
        block = {"cpp": f"Like<{size}, {align}>", "header": "mine.h", "size": size, "align": align}
        config["custom_types"] = (config["custom_types"] or {}) | {"block": block}
        config["custom_operations"] = {"last": own | {"types": [number, "block"]}}
        config["aggregates"] = {"all_of": fields}
        section, name = random.choice(
            [("scatter", "block"), ("buffers", "block"), ("atomics", number)]
            + [(each, name) for each in ("reducers", "scatter") for name in (number, "all_of")]
        )
        operations = {"operations": "merge" if name == "all_of" else "last"}
        entry = {"types": name} | (operations if section != "buffers" else {})
        return config | {section: [*(config.get(section) or []), entry]}

    def _some(self, choices):
        choices = list(choices)
        return self._random.sample(choices, self._random.randint(1, min(self._most, len(choices))))

    def _thinned(self, keys):
        kept = {}
        for key, value in keys.items():
            empty = None if isinstance(value, str) else self._random.choice([None, type(value)()])
            if (fate := self._random.random()) < 0.75:
                kept[key] = value if fate < 0.55 else empty
        return kept

    def _custom_types(self):
        like = self._random.choice([type_ for type_ in LIKE_TYPES.values() if type_.kind != "bool"])
        align = self._random.choice([like.align, max(like.align // 2, 1)])
        own = {
            "level": replace(TYPES["i16"], kind="custom", like=""),
            "twin": replace(like, align=align),
        }
        # Half of the draws are then of the custom types.
        self._types = {name: _CELLS[name] for name in self._some(_CELLS)} | {
            name: replace(type_, name=name) for name, type_ in own.items()
        }
        level = {"cpp": "Level", "size": 2, "operations": {"higher": "a < b ? b : a"}}
        twin = {"cpp": f"Like<{like.size}, {align}>", "like": like.name, "align": align}
        return {"level": level | {"header": "mine.h"}, "twin": twin | {"header": "mine.h"}}

    def _entries(self, offered, atomic=False):
        def fits(type_):
            if atomic:
                return type_.align >= type_.cell_align
            return type_.kind != "custom" and offered(type_)

        entries = []
        for name in self._some(name for name, type_ in self._types.items() if fits(type_)):
            operations = {"operations": self._some(offered(self._types[name]) or ["all"])}
            entries.append({"types": name} | (self._thinned(operations) if atomic else operations))
        return entries

    def _buffers(self):
        packed = [name for name in TYPES if name not in _CELLS]
        alignments = {"alignments": self._some([16, 32, 256])}
        return {"types": self._some([*self._types, *packed])} | self._thinned(alignments)

    def _shared_memory(self):
        random = self._random

        def region(types):
            keys = {"count": random.randrange(3), "align": 1024}
            kept = {key: value for key, value in keys.items() if random.random() < 0.5}
            return {"type": random.choice(types)} | kept

        tiles = {f"tile_{name}": self._tile() for name in self._some("ab")}
        keys = self._thinned({"types": self._some(self._types), "tiles": tiles})
        types = [*self._some(self._types), *(keys.get("tiles") or ())]
        regions = {name: region(types) for name in self._some("abc")}
        return keys | self._thinned({"layouts": {"scratch": regions}})

    def _tile(self):
        name = self._random.choice(list(self._types))
        type_ = self._types[name]
        rows, columns = (self._random.choice([1, 5, 16, 16]) for _ in range(2))
        accesses = ["rows", "columns"]
        if PIECE_BYTES % type_.size == 0:
            accesses += ["row_vectors", "column_vectors", "ldmatrix"]
            accesses += ["tma"] * (columns == 16 and self._has_sm_90)
            accesses += ["wmma"] * (type_.like in FRAGMENTS and rows == columns == 16)
        return {"type": name, "rows": rows, "columns": columns, "access": self._some(accesses)}
