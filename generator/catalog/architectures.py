"""What each architecture and CUDA release has."""

from dataclasses import dataclass

ORDERS = ("relaxed", "acquire", "release", "acq_rel", "seq_cst")
SCOPES = ("block", "cluster", "device", "system")

DEFAULT_ARCHITECTURES = (75, 80, 90, 100, 120)
# The most shared memory that a block can opt in to.
SHARED_KIB = {
    70: 96, 72: 96, 75: 64, 80: 163, 86: 99, 87: 163, 88: 99, 89: 99,
    90: 227, 100: 227, 101: 227, 103: 227, 110: 227, 120: 99, 121: 99,
}  # fmt: skip
BANK_BYTES = 4
# What dynamic shared memory is sure to start on. A larger declared alignment doesn't hold on every
# toolchain after static variables.
DYNAMIC_ALIGNMENT = 16


@dataclass(frozen=True)
class Feature:
    """The headers test it as CUSMITH_HAS_ and its name in capitals."""

    name: str
    what: str
    # The first architecture and CUDA release that have it.
    sm: int
    toolkit: tuple[int, int] | None = None


ASYNC_COPY = Feature("async_copy", "cp.async", 80)
BF16_MATH = Feature("bf16_math", "fma.bf16", 80)
FLOAT_EXTREMES = Feature("float_extremes", "min and max of floats in registers, with .NaN too", 80)
MANY_THREADS = Feature("many_threads", "1,536 threads or more on each multiprocessor", 80)
CLUSTERS = Feature("clusters", "clusters of blocks, which share their shared memory", 90)
BF16_ATOMICS = Feature("bf16_atomics", "atomic add of bf16x2", 90)
DEPENDENT_LAUNCH = Feature("dependent_launch", "griddepcontrol", 90, (12, 3))
FP8_CONVERSIONS = Feature("fp8_conversions", "conversions to and from fp8", 90)
VECTOR_ATOMICS = Feature("vector_atomics", "atomics on vectors in global memory", 90, (12, 1))
WIDE_ATOMICS = Feature("wide_atomics", "atomics on 16 bytes", 90, (12, 3))
WIDE_SYSTEM_ATOMICS = Feature("wide_system_atomics", "the same at system scope", 90, (12, 4))
WIDE_ACCESSES = Feature("wide_accesses", "loads and stores of 32 bytes", 100, (12, 9))
LDMATRIX = Feature("ldmatrix", "ldmatrix", 75)
STMATRIX = Feature("stmatrix", "stmatrix", 90)
TMA = Feature("tma", "the copy engine for tiles, cp.async.bulk.tensor", 90)
WMMA_INTEGERS = Feature("wmma_integers", "wmma fragments of 8- and 32-bit integers", 72)
WMMA_BF16_F64 = Feature("wmma_bf16_f64", "wmma fragments of bf16 and f64", 80)

FEATURES = (
    ASYNC_COPY,
    BF16_MATH,
    FLOAT_EXTREMES,
    MANY_THREADS,
    CLUSTERS,
    BF16_ATOMICS,
    DEPENDENT_LAUNCH,
    FP8_CONVERSIONS,
    VECTOR_ATOMICS,
    WIDE_ATOMICS,
    WIDE_SYSTEM_ATOMICS,
    WIDE_ACCESSES,
    LDMATRIX,
    STMATRIX,
    TMA,
    WMMA_INTEGERS,
    WMMA_BF16_F64,
)
