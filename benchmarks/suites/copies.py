"""streams.cu and staging.cu."""

from targets import Speed, Suite

_ALIGNED = tuple(f"staging aligned to {n}" for n in (4, 8, 16))
_ODD = ("staging u8 at an odd offset", "staging u16 at an odd offset")

SUITE = Suite(
    "Copies",
    order=80,
    starts=("stream ", "staging "),
    about="Each moves 512 MiB. Staging goes through shared memory in tiles of 16 KiB.",
    targets=(
        Speed(tuple(f"stream u{bits}" for bits in (8, 16, 32, 64)), 0.9, other="cudaMemcpy"),
        Speed(_ALIGNED, 0.97, other="memcpy_async"),
        Speed(_ODD, 1.5, other="memcpy_async"),
    ),
)
