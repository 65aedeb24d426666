"""kernel_*.cu."""

from targets import Speed, Suite

SUITE = Suite(
    "Whole kernels",
    order=20,
    starts=("kernel ",),
    about=(
        "Three of the examples, beside twins that differ only in how they add. A splatting pattern "
        "gives the image, and the Gaussians with their size in pixels; a particle pattern the grid "
        "and the particles in each grid cell; a boosting pattern the samples and the features."
    ),
    targets=(
        Speed(("kernel splatting",), 1.3),
        Speed(("kernel particles",), 1),
        Speed(("kernel boosting",), 1),
    ),
)
