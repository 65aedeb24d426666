"""The command line. Exit 0 is fine, 1 is stale output, and 2 is bad input."""

import argparse
import signal
import sys
from pathlib import Path

from . import __version__
from .api import load_plan
from .emit import output_files
from .emit.clang_format import formatted
from .emit.render import TEMPLATES
from .errors import InputError
from .explain import Query, explain
from .output import folder as output
from .output import manifest
from .plan.records import SPACES


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    arguments = _parser().parse_args()
    try:
        status: int = arguments.run(arguments)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except OSError as error:
        place = error.filename2 or error.filename or "cusmith"
        print(f"{place}: {error.strerror}; mend that and run again", file=sys.stderr)
        return 2
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cusmith",
        description="Writes specialized CUDA headers, and their tests, from a config.",
        epilog="Exits with 0 if all is well, 1 if `check` finds a difference, and 2 for bad input.",
    )
    parser.add_argument("--version", action="version", version=f"cusmith {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    commands = {}
    for name, run, summary in (
        ("init", _init, "write a short, commented starter config"),
        ("generate", _generate, "write the headers and their tests"),
        ("check", _check, "name stale, missing, edited and orphaned files; write nothing"),
        ("list", _list, "print the output's paths, one a line"),
        ("explain", _explain, "show what each variant becomes, and why"),
    ):
        command = commands[name] = subparsers.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=run)
        command.add_argument(
            "config", nargs="?", type=Path, default="config.yaml", metavar="CONFIG",
            help="default: config.yaml",
        )  # fmt: skip
    for name in ("generate", "check"):
        commands[name].add_argument(
            "-o", "--output", type=Path, metavar="DIR", help="default: generated/ beside the config"
        )
    commands["generate"].add_argument(
        "--force", action="store_true", help="also replace or remove edited and foreign files"
    )
    commands["list"].add_argument(
        "--inputs", action="store_true", help="print the files and folders that it is made from"
    )
    option = commands["explain"].add_argument
    option("--type", metavar="T", help="only this type")
    option("--operation", metavar="OP", help="only this operation; with --type, give the reason")
    option("--arch", metavar="N", help="only this architecture, such as 90")
    option("--space", choices=SPACES, help="only this address space; tables default to global")
    option("--json", action="store_true", help="print every selected variant as JSON")
    return parser


def _init(arguments: argparse.Namespace) -> int:
    path: Path = arguments.config
    starter = (TEMPLATES / "starter.yaml").read_bytes()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(starter)
    except FileExistsError as error:
        raise InputError(f"{path}: this exists already; edit it, or name another file") from error
    print(f"Wrote {path}. Edit it, then run `cusmith generate`.")
    return 0


def _folder_and_files(arguments: argparse.Namespace) -> tuple[Path, dict[str, str]]:
    plan = load_plan(arguments.config)
    config, files = plan.config, output_files(plan)
    folder = arguments.output or arguments.config.parent / "generated"
    return folder, formatted(files, config.style) if config.style else files


def _generate(arguments: argparse.Namespace) -> int:
    folder, files = _folder_and_files(arguments)
    changes = output.write(folder, files, arguments.force)
    removed = sum(change.state == "orphaned" for change in changes)
    written = len(changes) - removed
    print(f"{folder}: {written} written, {removed} removed, {len(files) - written} unchanged")
    return 0


def _check(arguments: argparse.Namespace) -> int:
    folder, files = _folder_and_files(arguments)
    differences = output.check(folder, files)
    for difference in differences:
        print(f"{difference.state}: {folder / difference.path}")
    if differences:
        print(f"{folder} differs from {arguments.config}; run `cusmith generate`", file=sys.stderr)
    return 1 if differences else 0


def _list(arguments: argparse.Namespace) -> int:
    plan = load_plan(arguments.config)
    if arguments.inputs:
        inputs = (arguments.config, plan.config.style, Path(__file__).parent, TEMPLATES)
        print(*(path.absolute() for path in inputs if isinstance(path, Path)), sep="\n")
    else:
        print(*sorted([*output_files(plan), manifest.NAME]), sep="\n")
    return 0


def _explain(arguments: argparse.Namespace) -> int:
    query = Query(arguments.type, arguments.operation, arguments.arch, arguments.space)
    print(explain(load_plan(arguments.config), query, arguments.json))
    return 0
