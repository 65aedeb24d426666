"""Valid configs, drawn at random. Each section and list is present, absent or empty."""

from dataclasses import replace

from generator.catalog.architectures import ORDERS, SCOPES, SHARED_KIB
from generator.catalog.operations import atomic_operations
from generator.catalog.reducers import reducer_operations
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

    def config(self):
        random = self._random
        custom = self._custom_types() if random.random() < 0.4 else random.choice([{}, None])
        sections = {
            "namespace": random.choice(_NAMESPACES),
            "architectures": [90, *self._some(SHARED_KIB)] if random.random() < 0.5 else [75],
            "orders": self._some(ORDERS),
            "scopes": self._some(SCOPES),
            "atomics": self._entries(atomic_operations, atomic=True),
            "reducers": self._entries(reducer_operations),
            "scatter": self._entries(scatter_operations),
            "buffers": [self._buffers()],
            "shared_memory": self._shared_memory(),
            "format": {},
        }
        return self._thinned(sections) | {"custom_types": custom}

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
        align = TYPES[like.part].align if like.part and self._random.random() < 0.5 else like.align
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
            keys = {"count": random.randrange(1, 4), "align": random.choice([16, 64])}
            kept = {key: value for key, value in keys.items() if random.random() < 0.5}
            return {"type": random.choice(list(types))} | kept

        keys = self._thinned({"types": self._some(self._types)})
        regions = {name: region(self._types) for name in self._some("abc")}
        return keys | self._thinned({"layouts": {"scratch": regions}})
