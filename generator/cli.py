"""The command line. Exit 0 is fine, 1 is stale output, and 2 is bad input."""

import argparse
import io
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from . import __version__
from .api import load_plan, one_header
from .binding.ahead import build_all
from .config import synonyms
from .config.schema import schema
from .emit import output_files
from .emit.clang_format import formatted
from .errors import BuildError, InputError
from .explain import Query, explain
from .output import folder as output
from .output import manifest
from .places import PACKAGE, TEMPLATES
from .planning.records import SPACES

# The starter config names it in its first line.
_SCHEMA = "cusmith.schema.json"


def run() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A path goes out as the bytes that it came as, and a line ends alike on every system.
        encoding, errors = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
        sys.stdout.reconfigure(encoding=encoding, errors=errors, newline="\n")
    arguments = _parser().parse_args()
    try:
        status: int = arguments.run(arguments)
        print(end="", flush=True)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would flush once more at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, BuildError) as error:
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
    for name, function, summary in (
        ("init", _init, "write a short, commented starter config"),
        ("generate", _generate, "write the headers and their tests"),
        ("check", _check, "name stale, missing, edited and orphaned files; write nothing"),
        ("list", _list, "print the output's paths, one a line"),
        ("explain", _explain, "show what each variant becomes, and why"),
        ("header", _header, "print all the headers as one"),
        ("build", _build, "compile the config's scatters for Python, into the cache"),
        ("schema", _schema, "print a JSON Schema of configs, for editors"),
    ):
        command = commands[name] = subparsers.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=function)
        if name != "schema":
            command.add_argument(
                "config", nargs="?", type=_path, default="config.yaml", metavar="CONFIG",
                help="default: config.yaml",
            )  # fmt: skip
    for name in ("generate", "check"):
        commands[name].add_argument(
            "-o",
            "--output",
            type=_path,
            metavar="DIR",
            help="default: generated/ beside the config",
        )
    commands["generate"].add_argument(
        "--force", action="store_true", help="also replace or remove edited and foreign files"
    )
    instead = commands["list"].add_mutually_exclusive_group().add_argument
    instead(
        "--inputs", action="store_true", help="print the files and folders that it is made from"
    )
    instead("--include-dirs", action="store_true", help="print the config's include_dirs")
    commands["build"].add_argument(
        "--arch", action="append", type=_architecture, metavar="N",
        help="such as 90; may be repeated; default: this machine's GPUs, or else the config's",
    )  # fmt: skip
    option = commands["explain"].add_argument
    option("--type", metavar="T", help="only this type")
    option("--operation", metavar="OP", help="only this operation; with --type, give the reason")
    option("--tile", metavar="NAME", help="only this tile")
    option("--arch", metavar="N", help="only this architecture, such as 90")
    option("--space", choices=SPACES, help="only this address space; tables default to global")
    option("--json", action="store_true", help="print every selected variant as JSON")
    return parser


def _path(text: str) -> Path:
    if not text.strip():
        raise argparse.ArgumentTypeError("the path is empty; name one, or . for this folder")
    return Path(text)


def _architecture(text: str) -> int:
    if number := synonyms.architecture(text):
        return number
    raise argparse.ArgumentTypeError(f"unknown architecture {text!r}; name one such as 90")


def _init(arguments: argparse.Namespace) -> int:
    path: Path = arguments.config
    starter = (TEMPLATES / "starter.yaml").read_bytes()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(starter)
    except FileExistsError as error:
        raise InputError(f"{path}: this exists already; edit it, or name another file") from error
    with suppress(FileExistsError), (path.parent / _SCHEMA).open("xb") as file:
        file.write(_schema_text().encode())
    command = "cusmith generate" + (f' "{path}"' if path != Path("config.yaml") else "")
    print(f"Wrote {path}. Edit it, then run `{command}`.")
    return 0


def _folder_and_files(arguments: argparse.Namespace) -> tuple[Path, dict[str, str]]:
    plan = load_plan(arguments.config)
    folder = arguments.output or arguments.config.parent / "generated"
    config, files = plan.config, output_files(plan, folder)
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
        remedy = f'run `cusmith generate "{arguments.config}" -o "{folder}"`'
        if any(difference.foreign for difference in differences):
            remedy = f"move your own files and edits away, then {remedy}"
        print(f"{folder} differs from {arguments.config}; {remedy}", file=sys.stderr)
    return 1 if differences else 0


def _list(arguments: argparse.Namespace) -> int:
    plan = load_plan(arguments.config)
    if arguments.inputs:
        inputs = (arguments.config, plan.config.style, PACKAGE, TEMPLATES)
        print(*(path.absolute().as_posix() for path in inputs if isinstance(path, Path)), sep="\n")
    elif arguments.include_dirs:
        print(*(path.resolve().as_posix() for path in plan.config.include_dirs), sep="\n")
    else:
        print(*sorted([*output_files(plan), manifest.NAME]), sep="\n")
    return 0


def _explain(arguments: argparse.Namespace) -> int:
    query = Query(
        arguments.type, arguments.operation, arguments.arch, arguments.space, arguments.tile
    )
    print(explain(load_plan(arguments.config), query, arguments.json))
    return 0


def _header(arguments: argparse.Namespace) -> int:
    sys.stdout.buffer.write(one_header(load_plan(arguments.config)).encode())
    return 0


def _build(arguments: argparse.Namespace) -> int:
    paths = build_all(arguments.config, arguments.arch)
    print(f"{paths[0].parents[1]}: {len(paths)} libraries are ready")
    return 0


def _schema_text() -> str:
    return json.dumps(schema(), indent=2) + "\n"


def _schema(_: argparse.Namespace) -> int:
    print(_schema_text(), end="")
    return 0
