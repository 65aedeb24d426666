"""As mistakes.py, for a config's own operations and aggregates."""


def operation(keys, rest=""):
    return f"custom_operations:\n  f: {{{keys}}}\n{rest}"


def aggregate(fields, rest="", name="s"):
    return f"aggregates:\n  {name}: {{{fields}}}\n{rest}"


def large(operation, rest):
    return f"custom_types:\n  t: {{cpp: T, size: 24, operations: {{f: {operation}}}}}\n{rest}"


SUM = "types: f32, expression: a + b"
MERGING = "{expression: b, identity: T()}"
TOTAL = "total: {type: f32, operation: add}"
IDENTITY = "a + b -> a + b, identity: 0"

OWN_MISTAKES = [
    (
        operation(SUM, "reducers: {types: f32, operations: f}"),
        "3:36",
        "the operation 'f' has no identity; give it an `identity`",
        [IDENTITY],
    ),
    (
        "custom_operations: {max: {types: f32, expression: a + b}}\n"
        "scatter: {types: f32, operations: max}",
        "2:35",
        "the operation 'max' has no identity",
        [IDENTITY],
    ),
    (operation("expression: a + b"), "2:3", "has no `types`", ["expr -> types: f32, expr"]),
    (operation("types: f32"), "2:3", "no readable expression", ["f32 -> f32, expression: b"]),
    (operation(SUM + ", identity: ''"), "2:48", "`identity` has no readable", ["'' -> 0"]),
    (operation(SUM + ", settles: often"), "2:47", "write true or false", ["often -> true"]),
    (operation(SUM + ", identiy: 0"), "2:38", "did you mean 'identity'?", []),
    (operation("types: pointer, expression: b"), "2:14", "put it in a struct", ["pointer -> u64"]),
    (
        large("b", "custom_operations: {f: {types: t, expression: a}}"),
        "3:32",
        "t already has an operation 'f'; remove one",
        ["{f: b} -> {}"],
    ),
    (
        "custom_operations: {arg_min: {types: f32, expression: a, identity: 0}}",
        "1:21",
        "can't be named arg_min, which scatter_arg uses; rename it",
        ["arg_min -> f"],
    ),
    (
        "custom_operations: {add: {types: f32, expression: a, identity: 0}}\n"
        "scatter: {types: f16, operations: add}",
        "1:21",
        "the scatter f16 add needs the built-in add of f32; rename this operation",
        ["{add -> {plus"],
    ),
    (
        large(MERGING, "atomics: {types: t}"),
        "3:18",
        "no atomic can hold the 24 bytes of t; list it under `scatter` instead",
        ["atomics: {types: t -> scatter: {operations: f, types: t"],
    ),
    (
        large(MERGING, "reducers: {types: t, operations: f}"),
        "3:19",
        "under `scatter` instead, or make it one of the `aggregates`",
        ["reducers -> scatter"],
    ),
    (
        large("b", "scatter: {types: t, operations: f}"),
        "3:18",
        "may be wrong for t; give its operation an `identity`",
        [f"f: b -> f: {MERGING}"],
    ),
    (
        operation(
            "types: f32x3, expression: b, identity: a", "atomics: {types: f32x3, operations: f}"
        ),
        "3:37",
        "no atomic can hold 12 bytes; use it under `scatter`",
        ["atomics -> scatter"],
    ),
    (
        "custom_types:\n  t: {cpp: T, size: 24, align: 16}",
        "2:32",
        "the alignment 16 is above 8",
        ["16 -> 4"],
    ),
    (aggregate(""), "2:3", "has no field; add one such as", [f"{{}} -> {{{TOTAL}}}"]),
    (
        aggregate("x: {type: f32, operation: xor}"),
        "2:33",
        "a field of f32 can't have the operation 'xor'; use one of add,",
        ["xor -> add", "xor -> absmax"],
    ),
    (
        aggregate("x: {type: u128, operation: min}"),
        "2:34",
        "use one of add, and, or, xor",
        ["min -> add", "min -> xor"],
    ),
    (
        aggregate("x: {type: f32, operation: exact_sum}"),
        "2:33",
        "can't have the operation 'exact_sum'",
        ["exact_sum -> add"],
    ),
    (
        aggregate("x: {type: f32, operation: mxa}"),
        "2:33",
        "unknown operation 'mxa'",
        ["mxa -> max"],
    ),
    (
        aggregate("x: {type: f32, operation: f}", operation(SUM)),
        "2:33",
        "the operation 'f' has no identity",
        [IDENTITY],
    ),
    (aggregate("x: {type: f32}"), "2:10", "has no `operation`", ["f32 -> f32, operation: min"]),
    (aggregate("x: {type: ptr, operation: add}"), "2:17", "can't have the type", ["ptr -> u64"]),
    (aggregate("x: {type: u8, operation: or, count: 0}"), "2:43", "0 elements", ["0 -> 1"]),
    (
        aggregate("x: {type: f64, operation: add, count: 33}"),
        "2:3",
        "has 264 bytes, and the most is 256",
        ["33 -> 32"],
    ),
    (aggregate(TOTAL.replace("total", "identity")), "2:7", "every aggregate", ["identity -> x"]),
    (aggregate(TOTAL, name="reducer"), "2:3", "a name that the headers use", ["reducer -> s"]),
    (aggregate(TOTAL, name="f16"), "2:3", "collides with the built-in type", ["f16 -> s"]),
    (
        aggregate(TOTAL, "atomics: {types: s}"),
        "3:18",
        "no atomic changes at once; list it under `reducers`",
        ["atomics: { -> reducers: {operations: merge, "],
    ),
    (
        aggregate(TOTAL, "scatter: {types: s, operations: add}"),
        "3:33",
        "with any of merge",
        ["operations: add -> operations: merge"],
    ),
    (
        aggregate(
            "x: {type: f32, operation: mul}",
            "reducers: {types: s, operations: merge, require: native}",
        ),
        "3:34",
        "s merge would loop",
        ["mul -> min"],
    ),
    ("include_dirs: [nowhere]", "1:16", "there is no folder 'nowhere'", ["nowhere -> ."]),
    ("include_dirs: 'a;b'", "1:15", "list each folder apart", ["'a;b' -> [., ..]"]),
]
