"""The whole output of a plan, as text by path."""

from ..plan import Plan
from .headers import header_files
from .render import File, Renderer
from .tests import test_files


def output_files(plan: Plan) -> dict[str, str]:
    renderer = Renderer(plan.config.namespace)
    headers = renderer.render(header_files(plan), "include")
    tests = renderer.render(test_files(plan), "tests")
    sources = sorted(path for path in tests if path.endswith((".cu", ".cpp")))
    top = [File("CMakeLists.txt", "CMakeLists.txt", {"sources": sources}), File("NOTICE", "NOTICE")]
    files = renderer.render(top, "")
    files |= {f"include/{renderer.folder}/{path}": text for path, text in headers.items()}
    files |= {f"tests/{path}": text for path, text in tests.items()}
    return dict(sorted(files.items()))
