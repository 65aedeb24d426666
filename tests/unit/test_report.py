"""The benchmark's report never turns a miss into a match, and prints any part of a run."""

from xml.etree import ElementTree

import pytest

from support import ROOT

HEAD = "# A card\nwork,pattern,contender,microseconds,lower_quartile,upper_quartile,launches\n"


@pytest.fixture(autouse=True)
def _benchmarks(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")


def run_of(work="w", pattern="p", spread=0, **times):
    from results import Results

    lines = (
        f"{work},{pattern},{name},{t},{t - spread},{t + spread},11\n" for name, t in times.items()
    )
    return Results(HEAD + "".join(lines))


@pytest.mark.parametrize(
    ("peer", "spread", "outcome", "measured"),
    [
        (969.9, 0, "**missed**", "0.96 ±0%"),
        (970, 0, "met", "0.97 ±0%"),
        (980, 10, "met, within the spread", "0.98 ±3%"),
    ],
)
def test_a_speed_is_judged_unrounded_against_the_fastest_peer(peer, spread, outcome, measured):
    from targets import Speed

    results = run_of(spread=spread, cusmith=1000, cusmith_other=50, slow=5000, fast=peer, read=100)
    target = Speed(("w",), 0.97)
    assert (target.outcome(results), target.measured(results)) == (outcome, measured)


def test_a_time_is_rounded_up():
    from targets import Time

    results, target = run_of(cusmith=1300.1, read=1000), Time(("w",), 1.3)
    assert (target.outcome(results), target.measured(results)) == ("**missed**", "1.31 ±0%")


def test_what_did_not_run_is_not_met():
    from targets import Speed

    results = run_of(cusmith=1, peer=2)
    assert Speed(("w",), 1, other="CUB").outcome(results) == "not run"
    assert Speed(("w", "absent"), 1).outcome(results) == "only 1 of 2 run"


def test_each_suite_prints_a_part_of_a_run():
    from report import all_suites, report

    for suite in all_suites():
        work = f"{suite.starts[0]}x"
        assert f"## {suite.title}" in report(run_of(work, cusmith=1, peer=2, read=1))
    assert "| unclaimed | p |" in report(run_of("unclaimed", cusmith=1))


def test_the_chart_draws_the_fastest_cub_at_each_size():
    from chart import chart, sweeps
    from results import Results

    times = {"cusmith": [2] * 4, "CUB a": [3, 9, 3, 9], "CUB b": [8, 4, 8, 4], "read": [1] * 4}
    results = Results(
        HEAD
        + "".join(
            f"scatter f32 add,uniform {16**k},{name},{t},{t},{t},3\n"
            for name, line in times.items()
            for k, t in enumerate(line)
        )
    )
    lines = sweeps(results)["uniform"].values()
    assert [[t.value for t in line.values()] for line in lines] == [[2] * 4, [3, 4, 3, 4], [1] * 4]
    assert "uniform indices" in ElementTree.fromstring(chart(results)).itertext()


def test_runs_joined_end_to_end_are_one():
    from results import Results

    joined = Results(f"{HEAD}a,p,cusmith,1,1,1,3\n{HEAD}b,p,cusmith,2,2,2,3\n")
    assert list(joined.times) == ["a", "b"]


def test_a_failed_suite_shows():
    from report import report

    from results import Results

    assert "**A suite failed**: w is wrong" in report(Results(HEAD + "# failed: w is wrong\n"))
