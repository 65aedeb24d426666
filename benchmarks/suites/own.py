"""own/main.cu."""

from results import OURS
from targets import Speed, Suite

_MOMENTS = ("own moments of 16 bytes", "own moments of 24 bytes")

SUITE = Suite(
    "Your own types and operations",
    order=3,
    starts=("own ",),
    about=(
        "2^24 updates into a ladder of tables, uniform and zipf; then drawn sizes, and real "
        "indices. *Max* and *add* are a user's spellings, beside the built-in scatter. *Moments* "
        "are means and variances, beside a shared table with locks and CUB's sort with "
        "`ReduceByKey`. *Group-by* is an aggregate of a sum, a count, a minimum and a maximum, "
        "beside one fused kernel, with a shared table where that fits. *Boxes* go through a "
        "`block_reducer`, beside integer atomics in shared memory. *Paths* are eight rounds of "
        "Bellman and Ford, beside a read and a packed `atomicMin`."
    ),
    targets=(
        Speed(("own max",), 0.8),
        Speed(_MOMENTS, 1),
        Speed(_MOMENTS, 2, averaged=True),
        Speed(("own group-by",), 1),
        Speed(("own group-by",), 2, averaged=True),
        Speed(("own boxes",), 0.95),
        Speed(("own boxes",), 0.95, ours=f"{OURS} unchecked", label="own boxes, unchecked"),
        Speed(("own paths",), 0.95, label="own paths, by an atomic"),
        Speed(("own paths",), 0.95, ours=f"{OURS} reducer", label="own paths, by a reducer"),
    ),
)
