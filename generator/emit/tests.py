"""The generated tests: one row for each cell, over the harness in templates/runtime/tests."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from ..catalog.operations import ARG_OPERATIONS, BASIC_OPERATIONS, EXACT_SUM, OPERATIONS
from ..catalog.types import Type
from ..config.model import Config
from ..plan import Plan
from ..plan.records import Cell
from .headers import operation_of, spellings
from .render import File

Row = tuple[str, list[str]]


@dataclass
class Group:
    """Rows that share a type, or with no `cpp`, rows that name their own."""

    rows: list[Row] = field(default_factory=list)
    cpp: str = ""
    reference: str = ""
    condition: str = ""
    helpers: bool = False


def test_files(plan: Plan) -> Iterator[File]:
    """Their paths are below the tests folder."""
    config = plan.config
    harness = ["rows.cpp", "run.cpp", "check_routine.cpp"]
    if plan.atomics or plan.reducers:
        harness += ["reference.cpp", "inputs.cpp"]
    harness += ["check_atomic.cpp"] * bool(plan.atomics)
    harness += ["check_reducer.cpp", "check_cells.cpp"] * bool(plan.reducers)
    yield from (File(f"harness/{name}", f"tests/harness/{name}") for name in harness)
    yield File("tests.cmake", "tests/tests.cmake")

    common = Group([_routine("common.cuh", "common_routine")])
    yield _file("common", "all.cuh", "common_routines.cuh", [common])
    for type_, cells in plan.atomics.items():
        header = f"atomic/{type_.name}.cuh"
        yield _file(f"atomic_{type_.name}", header, "atomic_rows.cuh", _atomic_groups(type_, cells))
    if groups := _option_groups(plan):
        yield _file("options", "atomic.cuh", "atomic_rows.cuh", groups)
    for type_, cells in plan.reducers.items():
        header = f"reducer/{type_.name}.cuh"
        yield _file(
            f"reducer_{type_.name}", header, "reducer_rows.cuh", _reducer_groups(type_, cells)
        )
    if config.buffers:
        yield _file("buffers", "buffer.cuh", "buffer_routines.cuh", [_buffer_group(config)])
    if config.buffers or config.shared_memory:
        yield _file("copies", "copy.cuh", "copy_routines.cuh", [_copy_group()])
    if shared := config.shared_memory:
        yield _file("shared", "shared.cuh", "shared_routines.cuh", [_shared_group(shared.types)])
        if shared.layouts:
            yield File("layouts.cu", "tests/layouts.cu", {"layouts": shared.layouts})


def _file(name: str, header: str, harness: str, groups: list[Group]) -> File:
    context = {"header": header, "harness": harness, "groups": groups}
    return File(f"{name}.cu", "tests/rows.cu", context)


def _text(text: str) -> str:
    return f'"{text}"'


def _groups(type_: Type) -> Iterator[tuple[str, Group]]:
    """A label and an empty group for each C++ spelling."""
    for index, spelling in enumerate(spellings(type_)):
        label = f"{type_.name} as {spelling.cpp}" if index else type_.name
        yield label, Group([], spelling.cpp, type_.like, spelling.condition)


def _forms(cell: Cell, options: str = "") -> list[str]:
    """The reference's name for the operation, and its call with and without a result."""
    name = cell.operation
    if name in BASIC_OPERATIONS:
        reference, call = {
            "load": ("load", "load(cell{})"),
            "exchange": ("exchange", "exchange(cell, a{})"),
            "compare_and_swap": ("compare_and_swap", "compare_and_swap(cell, b, a{})"),
            "fetch_update": ("flip", "fetch_update(cell, flip<T>{{a}}{})"),
        }[name]
        return [_text(reference), *[f"atomic::{call.format(options)}"] * 2]
    operation = operation_of(cell)
    operand = {"": "", "index": ", index"}.get(operation.parameter, ", a")
    arguments = f"(cell{operand}{options})"
    return [_text(name), f"atomic::fetch_{name}{arguments}", f"atomic::{operation.cpp}{arguments}"]


def _atomic_groups(type_: Type, cells: list[Cell]) -> list[Group]:
    expressions = dict(type_.custom.expressions) if type_.custom else {}
    groups = []
    for label, group in _groups(type_):
        group.helpers = True
        groups.append(group)
        for cell in cells:
            title = _text(f"atomic {label} {cell.operation}")
            if cell.operation in expressions:
                function = f"detail::{type_.name}_operations::compute_{cell.operation}"
                group.rows.append(("CUSMITH_CUSTOM_ROW", [title, function, *_forms(cell)[1:]]))
            else:
                group.rows += [("CUSMITH_ATOMIC_ROW", row) for row in _atomic_rows(cell, title)]
    return groups


def _atomic_rows(cell: Cell, title: str) -> Iterator[list[str]]:
    # A swap that is tried only once depends on padding, which a value doesn't carry.
    has_no_padding = bool(cell.type.like)
    if cell.operation == "store":
        yield [title, '"exchange"', "atomic::exchange(cell, a)", "atomic::store(cell, a)"]
    elif cell.operation == "compare_exchange":
        yield [title[:-1] + ' in a loop"', '"flip"', *["flip_by_compare_exchange(cell, a)"] * 2]
        if has_no_padding:
            yield [title, '"compare_and_swap"', *["swap_by_compare_exchange(cell, b, a)"] * 2]
    elif cell.operation == "compare_and_swap" and not has_no_padding:
        yield [title, '"load"', *["atomic::compare_and_swap(cell, a, a)"] * 2]
    else:
        yield [title, *_forms(cell)]


def _one_cell_for_each_algorithm(plan: Plan) -> list[Cell]:
    chosen: dict[tuple[str, int], Cell] = {}
    for type_, cells in plan.atomics.items():
        for cell in cells:
            own = type_.custom and cell.operation in dict(type_.custom.expressions)
            if own or cell.operation in ("load", "store", "compare_exchange"):
                continue
            if cell.operation == "compare_and_swap" and not type_.like:
                continue
            algorithm = cell.ladder[0].call.partition("<")[0].split("::")[-1] or cell.operation
            # Cells of 4 and 8 bytes take the same paths.
            chosen.setdefault((algorithm, 4 if type_.size == 8 else type_.size), cell)
    return list(chosen.values())


def _option_groups(plan: Plan) -> list[Group]:
    config = plan.config
    orders = [f"order::{name}" for name in config.orders if name != "relaxed"]
    scopes = [f"scope::{name}" for name in config.scopes if name != "device"]
    groups: dict[Type, Group] = {}
    for cell in _one_cell_for_each_algorithm(plan):
        group = groups.setdefault(cell.type, Group([], cell.type.cpp, cell.type.like))
        title = f"atomic {cell.type.name} {cell.operation}"
        for pair in zip_longest(orders, scopes):
            given = [option for option in pair if option]
            narrow = given[-1] in ("scope::block", "scope::cluster")
            forms = _forms(cell, "".join(f", {option}" for option in given))
            row = [_text(f"{title} with {' '.join(given)}"), *forms]
            group.rows.append(("CUSMITH_ONE_BLOCK_ROW" if narrow else "CUSMITH_ATOMIC_ROW", row))
        # A flag is compared as bits, and waits on a GPU of any age.
        if cell.type.like and cell.type.size < 16:
            group.rows += _message_rows(cell, config.orders)
    return [group for group in groups.values() if group.rows]


def _message_rows(cell: Cell, orders: tuple[str, ...]) -> list[Row]:
    pairs = [("release", "acquire"), ("seq_cst", "seq_cst"), ("acq_rel", "acq_rel")]
    pairs = [pair for pair in pairs if set(pair) <= set(orders)]
    rows = []
    for sending, receiving in pairs if cell.operation == "exchange" else pairs[:1]:
        reference, _, send = _forms(cell, f", order::{sending}")
        receive = "load(cell, {})" if receiving != "acq_rel" else "compare_and_swap(cell, b, b, {})"
        if cell.operation == "exchange" and sending != "acq_rel":
            send = f"atomic::store(cell, a, order::{sending})"
        elif cell.operation == "compare_and_swap":
            receive = "compare_and_swap(cell, b, b, {})"
        elif cell.operation == "fetch_update":
            receive = "fetch_update(cell, flip<T>{{from_value<T>({{}})}}, {})"
        title = _text(f"message by {cell.type.name} {cell.operation} with {sending}")
        rows.append([title, reference, "atomic::" + receive.format(f"order::{receiving}"), send])
    return [("CUSMITH_MESSAGE_ROW", row) for row in rows]


def _reducer_groups(type_: Type, cells: list[Cell]) -> list[Group]:
    groups = []
    for label, group in _groups(type_):
        groups.append(group)
        for index, cell in enumerate(cells):
            title = _text(f"reducer {label} {cell.operation}")
            if cell.operation in ARG_OPERATIONS:
                group.rows.append(("CUSMITH_ARG_ROW", [title, cell.operation]))
            elif cell.operation == EXACT_SUM:
                group.rows.append(("CUSMITH_EXACT_SUM_ROW", [title]))
            else:
                # Room for every width at every offset; once, more than is held in registers.
                length = max((31 if index else 95) // type_.size, 2)
                tag = f"op::{OPERATIONS[cell.operation].cpp}"
                wide = str(cell.ladder[-1].wide).lower()
                arguments = [title, _text(cell.operation), tag, str(length), wide]
                group.rows.append(("CUSMITH_REDUCER_ROW", arguments))
    return groups


def _routine(title: str, routine: str) -> Row:
    return "CUSMITH_ROUTINE_ROW", [_text(title), routine]


def _buffer_group(config: Config) -> Group:
    group = Group()
    for type_, alignments in config.buffers.items():
        for align in alignments:
            routine = f"buffer_routine<{type_.cpp}, {align}>"
            if type_.bits:
                facts = f"{type_.bits}, {str(type_.signed).lower()}"
                routine = f"packed_routine<{type_.cpp}, {align}, {facts}>"
            group.rows.append(_routine(f"buffer {type_.name} aligned to {align}", routine))
    return group


def _copy_group() -> Group:
    sizes = {"any size": "unsigned int"} | {
        f"{n}-aligned": f"aligned_size_t<{n}>" for n in (4, 8, 16)
    }
    return Group(
        [
            _routine(f"copy by {who} of {label}", f"copy_routine<copier::{who}, {size}>")
            for who in ("thread", "warp", "block", "async")
            for label, size in sizes.items()
        ]
    )


def _shared_group(types: tuple[Type, ...]) -> Group:
    group = Group([_routine("shared views of an over-aligned type", "view_routine<over_aligned>")])
    for type_ in types:
        group.rows.append(_routine(f"shared views of {type_.name}", f"view_routine<{type_.cpp}>"))
        group.rows.append(_routine(f"shared tiles of {type_.name}", f"tile_routine<{type_.cpp}>"))
    return group
