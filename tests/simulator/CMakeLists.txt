# The tests that run device code on simulated warps.
