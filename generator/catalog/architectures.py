"""What each architecture and CUDA release has."""

ORDERS = ("relaxed", "acquire", "release", "acq_rel", "seq_cst")
SCOPES = ("block", "cluster", "device", "system")

DEFAULT_ARCHITECTURES = (75, 80, 90, 100, 120)
# The most shared memory that a block can opt in to.
SHARED_KIB = {
    70: 96, 72: 96, 75: 64, 80: 163, 86: 99, 87: 163, 88: 99, 89: 99,
    90: 227, 100: 227, 101: 227, 103: 227, 110: 227, 120: 99, 121: 99,
}  # fmt: skip
BANK_BYTES = 4
DYNAMIC_ALIGNMENT = 16
