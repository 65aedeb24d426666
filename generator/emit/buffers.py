"""The buffers' headers and tests."""

from ..planning import Plan
from .family import Family, includes, plain_header, plain_tests
from .render import File


def buffer_family(plan: Plan) -> Family:
    buffers = plan.config.buffers
    family = Family("buffer")
    for type_, alignments in buffers.items():
        own = f"api/memory/{'packed' if type_.kind == 'packed' else 'aligned'}_buffer.cuh"
        context = {"type": type_, "alignments": alignments, "includes": includes([own], [type_])}
        header = File(f"buffer/{type_.name}.cuh", "buffer/type.cuh", context)
        family.members.append((header, [type_]))
    if buffers:
        family.members.append((plain_header("copy.cuh"), []))
    tested = {"buffers": buffers, "scopes": plan.config.scopes}
    family.tests.append(File("buffers.cu", "tests/buffers.cu", tested))
    family.tests += plain_tests("copies.cu")
    return family
