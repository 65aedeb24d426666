"""Bad configs, each with its message and with the config that its remedies lead to."""


def custom(entry, rest=""):
    return f"custom_types:\n  t: {{{entry}}}\n{rest}"


def layout(regions, name="s"):
    return f"shared_memory:\n  layouts:\n    {name}: {{{regions}}}"


SIZED = "cpp: T, size: 4"
COMPLEX = "cpp: T, like: c64, align: 4"
ALIGNAS = "with `alignas(8)`, and write `align: 8`"

# The config, the place, the message, and an edit "old -> new" that follows each of its remedies.
MISTAKES = [
    ("", "1:1", "the file is empty; add a section such as `atomics`", [" -> atomics:"]),
    ("# a comment\n", "1:1", "the file is empty", ["\n -> \natomics:"]),
    ("- f32", "1:1", "must be a mapping; write `key: value`", ["- f32 -> orders: []"]),
    ("atomic: []", "1:1", "unknown key 'atomic' in the config; did you mean 'atomics'?", []),
    ("zzz:", "1:1", "unknown key 'zzz' in the config; use one of namespace", []),
    ("atomics:\n\t- types: f32", "2:1", "a tab; type spaces", ["\t ->   "]),
    ("```yaml\norders: []", "1:1", "a Markdown code fence; remove", ["```yaml\n -> "]),
    ("orders: \x1b", "1:9", "the unreadable character '\\x1b'; remove it", ["\x1b -> "]),
    (
        "atomics: [{types: f32}\n",
        "2:1",
        "from line 1; check the indentation and brackets",
        ["} -> }]"],
    ),
    (
        "orders: []\norders: []",
        "2:1",
        "duplicate key 'orders'; merge it with the one on line 1",
        ["\norders: [] -> "],
    ),
    ("orders: []\nOrders: []", "2:1", "duplicate key 'Orders'; merge", ["\nOrders: [] -> "]),
    ("orders: []\n---\nscopes: []", "3:1", "a second YAML document; remove the `---`", ["--- -> "]),
    ("orders: *a", "1:9", "no finished anchor; define", ["orders -> x-a: &a []\norders"]),
    ("orders: &a [*a]", "1:13", "no finished anchor", ["orders: &a -> x-a: &a []\norders:"]),
    ("orders: !!python/name:os.name ''", "1:9", "a YAML tag", ["!!python/name:os.name -> "]),
    (
        "[orders]: []",
        "1:1",
        "a key is a list or mapping; write a plain name",
        ["[orders] -> orders"],
    ),
    ("<<: a", "1:1", "merges only mappings; name one's alias", ["<<: a -> x-a: &a {}\n<<: *a"]),
    ("namespace: [a]", "1:12", "must be a single value; remove the brackets", ["[a] -> a"]),
    ("orders: aquire", "1:9", "did you mean 'acquire'?", []),
    ("architectures: [90, 4]", "1:21", "unknown architecture '4'; use one of 70", []),
    ("atomics: {types: flaot}", "1:18", "unknown type 'flaot'; did you mean 'float'?", []),
    ("atomics: {types: float2}", "1:18", "unknown type 'float2'; did you mean 'c64'?", []),
    ("atomics: {types: double2}", "1:18", "unknown type 'double2'; did you mean 'c128'?", []),
    ("atomics: {types: i4x}", "1:18", "unknown type 'i4x'; did you mean 'i64'?", []),
    ("atomics: {types: zzz}", "1:18", "unknown type 'zzz'; use one of bool", []),
    ("atomics: {types: i4}", "1:18", "use it under `buffers` only", ["atomics -> buffers"]),
    ("atomics: {operations: add}", "1:10", "has no `types`; add", ["{ -> {types: f32, "]),
    ("reducers: {types: f32}", "1:11", "has no `operations`; add", ["} -> , operations: add}"]),
    (
        "atomics: [{types: [u8, f32], operations: [add, xor]}]",
        "1:48",
        "f32 has no operation 'xor' here; move f32 to an entry without it, with any of add",
        ["u8, f32 -> f32], operations: [add, sub]}, {types: [u8"],
    ),
    ("atomics: {types: f32, operations: mull}", "1:35", "did you mean 'mul'?", []),
    ("atomics: {types: f32, operations: xorr}", "1:35", "unknown operation 'xorr'; use one of", []),
    ("reducers: {types: f32, operations: zzz}", "1:36", "unknown operation 'zzz'; use one of", []),
    (
        "reducers: {types: c64, operations: arg_min}",
        "1:36",
        "with any of add, mul",
        ["arg_min -> mul"],
    ),
    (
        "atomics: {types: f32, operations: max, require: native}",
        "1:35",
        "would loop on sm_75",
        [", require: native -> "],
    ),
    (
        "atomics: {types: bf16x2, operations: add, require: native}",
        "1:38",
        "on sm_75, sm_80;",
        [", require: native -> "],
    ),
    (
        "buffers: {types: f64, alignments: 3}",
        "1:35",
        "no power of two up to 4096; use one that is no less than the type's, such as 16",
        ["3 -> 16"],
    ),
    (
        "buffers: {types: f64, alignments: 2}",
        "1:35",
        "below that of f64; use 8 or more",
        ["2 -> 8"],
    ),
    (
        "buffers: {types: f64, alignments: 16B}",
        "1:35",
        "no whole number; write it in",
        ["16B -> 16"],
    ),
    *(
        (f"namespace: '{name}'", "1:12", f"{fault}; choose names", [f"{name} -> acme::gpu"])
        for name, fault in [
            ("acme::class", "is a C++ keyword"),
            ("../../etc", "looks like a path"),
            ("a */ b", "looks like a path"),
            ("{{ 7 * 7 }}", "with no digit first"),
            ("a::__b", "or for cusmith"),
            ("a::" * 8 + "a", "over 8 deep"),
            ("std", "the headers use"),
            ("a::threadIdx", "the headers use"),
            ("a::linux", "or of the C library"),
        ]
    ),
    *(
        (
            f"namespace: {name}",
            "1:12",
            f"of your own, such as acme::{name}",
            [f"{name} -> acme::{name}"],
        )
        for name in ("cuda", "main")
    ),
    ("namespace: float4", "1:12", "the namespace 'float4' is a", ["float4 -> acme::gpu"]),
    (layout("a: f32", "int"), "3:5", "is a C++ keyword; rename it", ["int -> b"]),
    (layout("a: f32", "tile"), "3:5", "collides with `shared::tile`", ["tile -> b"]),
    (layout("a: f32", "unix"), "3:5", "is a macro", ["unix -> b"]),
    (layout("errno: f32"), "3:9", "is a macro", ["errno -> b"]),
    (layout("bytes: f32"), "3:9", "collides with a member of every layout", ["bytes -> b"]),
    (layout("a: f32, a_count: f32"), "3:17", "collides with a region's count", ["a_count -> b"]),
    (layout("s: f32"), "3:9", "collides with the layout's own name", ["{s -> {b"]),
    (layout("float2: c64"), "3:9", "a name that the headers use", ["float2 -> b"]),
    (
        layout(""),
        "3:5",
        "has no region; add one such as `keys: {type: u32}`",
        ["{} -> {keys: {type: u32}}"],
    ),
    (
        layout("a: {type: f32, count: 16385}"),
        "3:5",
        "65,540 bytes, but a block has 65,536 on sm_75",
        ["16385 -> 16384", "shared_memory -> architectures: [80, 90]\nshared_memory"],
    ),
    (layout("a: {type: f32, count: -1}"), "3:31", "no whole number", ["-1 -> 1"]),
    (
        "custom_types:\n  float32: {cpp: T, size: 4}",
        "2:3",
        "collides with the built-in type f32",
        ["float32 -> t"],
    ),
    (
        "custom_types:\n  a/b: {cpp: T, size: 4}",
        "2:3",
        "looks like a path; rename it",
        ["a/b -> t"],
    ),
    (custom(SIZED, "  T: {cpp: U, size: 4}"), "3:3", "collides with the type 't'", ["T: -> u:"]),
    (
        custom(SIZED, "  u: {cpp: T, size: 4}"),
        "3:12",
        "already the custom type 't'; merge",
        ["  u: {cpp: T, size: 4} -> "],
    ),
    *(
        (
            custom(f"cpp: {cpp}, like: {name}", f"atomics: {{types: [t, {name}]}}"),
            "2:12",
            f"is the same C++ type as {name}; remove",
            [
                f"t: {{cpp: {cpp}, like: {name}}}\natomics: {{types: [t, -> \natomics: {{types: [",
                f", {name}] -> ]",
            ],
        )
        for cpp, name in [
            ("uint", "u32"),
            ("std::size_t", "u64"),
            ("std::int64_t", "i64"),
            ("half", "f16"),
            ("uint8_t", "u8"),
            ("cuComplex", "c64"),
            ("float2", "c64"),
            ("float4", "f32x4"),
        ]
    ),
    (
        custom("cpp: T, size: 264"),
        "2:21",
        "needs a size from 1 to 256",
        ["264 -> 256", "size: 264 -> like: f32"],
    ),
    (
        custom("cpp: 'T; int x', size: 4"),
        "2:12",
        "not the name of a C++ type",
        ["T; int x -> geo::Sample"],
    ),
    (
        custom("cpp: T, like: f16, size: 4"),
        "2:32",
        "that of f16 is 2; remove it",
        [", size: 4 -> "],
    ),
    (custom("cpp: T, like: flaot"), "2:21", "unknown built-in type 'flaot'; use one of", []),
    (custom(SIZED + ", align: 8"), "2:31", "is above 4, the most", ["8 -> 4"]),
    (
        custom(SIZED + ", align: 3"),
        "2:31",
        "no power of two up to 4096; give the type's own",
        ["3 -> 4"],
    ),
    *(
        (custom(f"{SIZED}, header: {header}"), "2:32", fault, [f"{header} -> geo/sample.h"])
        for header, fault in [
            ("'a.h> <b.h'", "can't stand in an #include"),
            ('"a.h\\n#error"', "can't stand in an #include"),
            ("../a.h", "not a path below an include folder"),
        ]
    ),
    (custom(SIZED + ", operations: {load: a}"), "2:37", "that every type has", ["load -> f"]),
    (custom(SIZED + ", operations: {errno: a}"), "2:37", "is a macro", ["errno -> f"]),
    (custom(SIZED + ", operations: {fetch_f: a}"), "2:37", "leave out `fetch_`", ["fetch_ -> "]),
    (custom(SIZED + ", operations: {f: ''}"), "2:37", "no readable expression", ["'' -> 'a + b'"]),
    (
        custom(SIZED + ", operations: {f: 'a // x\n    + b'}"),
        "2:40",
        "write it as /* ... */",
        ["// x -> /* x */"],
    ),
    (custom("cpp: T, size: 8, align: 4", "atomics: {types: t}"), "3:18", ALIGNAS, ["4 -> 8"]),
    (
        custom(SIZED + ", operations: {f: 'a = b; a.n *= 2; a'}"),
        "2:40",
        "several statements",
        ["a = b; a.n *= 2; a -> [&] { a = b; a.n *= 2; return a; }(); // a;b"],
    ),
    (
        custom("cpp: T, like: f32x3, operations: {f: b}", "atomics: {types: t, operations: f}"),
        "3:33",
        "no atomic can hold 12 bytes",
        ["f32x3 -> f32x4"],
    ),
    (
        "reducers: {types: ptr, operations: add}",
        "1:19",
        "pointer has no operation under `reducers`; list it under `atomics`",
        ["reducers -> atomics"],
    ),
    (
        "custom_types: {pointer: {cpp: T, size: 4}}\natomics: {types: ptr}",
        "2:18",
        "would share its headers with the custom one; rename",
        ["pointer -> t"],
    ),
    (
        custom("cpp: half, like: f16", "scatter: {types: f16x2, operations: add}"),
        "2:12",
        "is the same C++ type as f16; remove it",
        ["t: {cpp: half, like: f16} -> "],
    ),
    (custom(COMPLEX, "atomics: {types: t}"), "3:18", ALIGNAS, ["align: 4 -> align: 8"]),
    (
        custom(SIZED, "reducers: {types: t, operations: all}"),
        "3:19",
        "give its operation an `identity`, which promises that order doesn't matter, or list it",
        [
            "reducers -> atomics",
            "size: 4 -> size: 4, operations: {f: {expression: a, identity: b}}",
        ],
    ),
    (
        "format: {style: missing}",
        "1:17",
        "no style file 'missing'",
        ["missing -> GNU", "missing -> config.yaml"],
    ),
]
