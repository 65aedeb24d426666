"""tiles.cu and transposes.cu."""

from targets import Speed, Suite

_ALIGNED = ("1024 x 1024 x 1024", "4096 x 4096 x 4096", "4001 x 4008 x 4040")

SUITE = Suite(
    "Tiles",
    order=82,
    starts=("tile load", "matrix product", "transpose "),
    about="The kernels by hand have a hand-written swizzle and cp.async, and take only rows of "
    "aligned 16 bytes. The product is that of examples/, m x n x k in f16; *unpromised* is that "
    "without `whole_pieces`. It uses `mma`, so it can't match cuBLAS on a GPU that has `wgmma`. "
    "Each transpose moves about 512 MiB.",
    targets=(
        Speed(("tile load",), 0.97, other="by hand"),
        Speed(("matrix product",), 0.97, _ALIGNED, other="by hand"),
        *(Speed((f"transpose u{bits}",), 0.9, other="cudaMemcpy") for bits in (8, 16, 32, 64)),
    ),
)
