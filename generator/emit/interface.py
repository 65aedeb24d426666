"""The sources of the libraries that Python calls. Each has its own in MAIN."""

from ..planning.scatter import Scatter
from .render import File, renderer_for

MAIN = "main.cu"


def scatter_sources(namespace: str, scatter: Scatter, form: object) -> dict[str, str]:
    context = {"type": scatter.type, "operation": scatter.operation, "form": form}
    return renderer_for(namespace).render(
        [File(MAIN, "interface/scatter.cu", context)], "interface"
    )


def plan_sources(namespace: str, integer: str, sorts: bool) -> dict[str, str]:
    context = {"integer": integer, "sorts": sorts}
    return renderer_for(namespace).render([File(MAIN, "interface/plan.cu", context)], "interface")
