"""Divides a test's parameters between `.ci/run` and `.ci/release`."""

import pytest


def sampled(values, *sample):
    """All the values as parameters, of which those outside the sample wait for a release."""
    values = list(values)
    assert all(each in values for each in sample)
    return [
        pytest.param(
            *(value if isinstance(value, tuple) else [value]),
            marks=[] if value in sample else pytest.mark.release,
        )
        for value in values
    ]
