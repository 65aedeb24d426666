"""kernel_*.cu."""

from targets import Speed, Suite

_HEIGHTS = tuple(f"kernel heights by {call}" for call in ("f32 max", "f32 fmax", "f64 max"))

SUITE = Suite(
    "Whole kernels",
    order=20,
    starts=("kernel ",),
    about=(
        "Three of the examples and a raster of heights, beside twins that differ only in how they "
        "update. A splatting pattern gives the image, and the Gaussians with their size in pixels; "
        "a particle pattern the grid and the particles in each grid cell; a boosting pattern the "
        "samples and the features; a heights pattern the raster for 2^24 points, eight a thread."
    ),
    targets=(
        Speed(("kernel splatting",), 1.3),
        Speed(("kernel particles",), 1),
        Speed(("kernel boosting",), 1),
        Speed(_HEIGHTS, 1.1, other="integer order", averaged=True),
    ),
)
