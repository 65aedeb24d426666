"""The headers and tests of `shared_memory`."""

from ..plan import Plan
from .family import Family, includes, plain_header, plain_tests
from .render import File


def shared_family(plan: Plan) -> Family:
    family = Family("shared")
    if (shared := plan.shared) is None:
        return family
    family.members += [(plain_header(path), []) for path in ("copy.cuh", "api/memory/shared.cuh")]
    for type_, unit in shared.tile_units.items():
        own = includes(["api/memory/shared.cuh", "api/memory/tile.cuh"], [type_])
        context: dict[str, object] = {"type": type_, "unit": unit, "includes": own}
        header = File(f"shared/{type_.name}.cuh", "shared/tile.cuh", context)
        family.members.append((header, [type_]))
    for layout in shared.layouts:
        types = [region.type for region in layout.regions]
        context = {"layout": layout, "includes": includes(["api/memory/layout.cuh"], types)}
        header = File(f"layout/{layout.name}.cuh", "shared/layout.cuh", context)
        family.members.append((header, types))

    family.tests += plain_tests("copies.cu")
    family.tests.append(File("shared.cu", "tests/shared.cu", {"types": list(shared.tile_units)}))
    if shared.layouts:
        family.tests.append(File("layouts.cu", "tests/layouts.cu", {"layouts": shared.layouts}))
    return family
