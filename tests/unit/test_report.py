"""The benchmark's report never turns a miss into a match, and prints any part of a run."""

from xml.etree import ElementTree

import pytest

from support import ROOT

HEAD = "# A card\nwork,pattern,contender,microseconds,lower_quartile,upper_quartile,launches\n"
SCATTER_HEAD = HEAD.replace(
    "launches", "launches,right,operation,type,source,count,width,order,values,scratch_bytes"
)


@pytest.fixture(autouse=True)
def _benchmarks(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")


def run_of(work="w", pattern="p", spread=0, **times):
    from results import Results

    lines = (
        f"{work},{pattern},{name},{t},{t - spread},{t + spread},11\n" for name, t in times.items()
    )
    return Results(HEAD + "".join(lines))


def load_of(work, pattern="p", kind="add,f32", order="band", wrong=(), **times):
    """A load's lines in the CSV of scatter's benchmark. `cusmith_rows` is a forced method."""
    return SCATTER_HEAD + "".join(
        f"{work},{pattern},{name.replace('_', ' ')},{t},{t},{t},11,{int(name not in wrong)},"
        f"{kind},array,1000,4,{order},normal,0\n"
        for name, t in times.items()
    )


def joined(*texts):
    from results import Results

    return Results("".join(texts))


def line_with(text, start):
    return next(line for line in text.splitlines() if line.startswith(f"| {start} |"))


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

    results = run_of(
        spread=spread, cusmith=1000, cusmith_other=50, slow=5000, fast=peer, read=1, limit=2
    )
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


@pytest.mark.parametrize(
    ("kind", "loads", "allowed"),
    [
        ("add,f32", "f32, f64 or integers", 106),
        ("add,i64", "f32, f64 or integers", 106),
        ("add,bf16", "narrow floats, or by exact_sum", 135),
        ("exact_sum,f64", "narrow floats, or by exact_sum", 135),
    ],
)
def test_one_load_past_its_allowance_is_a_miss(kind, loads, allowed):
    from report import report

    for time, outcome in ((allowed - 0.01, "met"), (allowed + 0.01, "**missed**: slow")):
        results = joined(
            load_of("drawn add", "quick", kind, cusmith=1, atomicAdd=100),
            load_of("drawn add", "slow", kind, cusmith=time, atomicAdd=100, CUB=1),
        )
        line = line_with(report(results), f"any one load of {loads}")
        assert f"| {outcome.replace('slow', 'drawn add on slow')} |" in line


def test_means_are_geometric_and_over_the_plain_kernel():
    from report import report

    text = report(
        joined(
            load_of("drawn add", "a", order="zipf", cusmith=10, atomicAdd=80, CUB=5, limit=5),
            load_of("drawn add", "b", order="band", cusmith=10, atomicAdd=5, limit=5),
        )
    )
    assert line_with(text, "drawn add").endswith("| met | 2.00 ±0% |")
    local = line_with(text, "drawn add, of bands, stencils, clusters and merged lists")
    assert local.endswith("| **missed** | 0.50 ±0% |")
    assert "| drawn add | 2 | 2.00 ±0% | 0.50 ±0% | 1 | 0.50 ±0% | 2.00 ±0% |" in text


def test_a_wrong_result_meets_no_target():
    from targets import Speed

    results = joined(load_of("real add", cusmith=1, atomicAdd=9, wrong=["cusmith"]))
    assert Speed(("real add",), 1, averaged=True).outcome(results) == "not run"


def test_a_relative_target_compares_two_of_our_loads():
    from targets import Relative

    results = joined(
        load_of("add", "p", cusmith=10),
        load_of("mean", "p", cusmith=14),
        load_of("mean", "q", cusmith=7),
    )
    assert Relative(("mean",), 1.3, other="add").outcome(results) == "**missed**: p"
    assert Relative(("mean",), 1, ("q",), other_pattern="p").measured(results) == "0.50 ±0%"


def test_the_automatic_choice_is_set_beside_the_best_forced_method():
    from report import report

    text = report(
        joined(
            load_of("real add", "a", cusmith=40, cusmith_rows=10, cusmith_direct=40, atomicAdd=1),
            load_of("real add", "b", cusmith=10, cusmith_direct=10),
        )
    )
    assert "takes 2.00 ±0% times the best" in text
    assert "on 1 of 2 loads" in text
    assert "| real add | a | rows | 40.0 ±0% | 10.0 ±0% | 4.00 ±0% |" in text


@pytest.mark.parametrize("work", ["drawn add", "kernel x"])
def test_only_the_full_report_has_more_than_the_worst_loads(work):
    from report import report

    results = joined(*(load_of(work, f"p{t}", cusmith=t, atomicAdd=99) for t in (3, 1, 4, 2)))

    def shown(text):
        return [t for t in (1, 2, 3, 4) if f"| {work} | p{t} |" in text]

    assert shown(report(results, worst=2)) == [3, 4]
    assert shown(report(results, full=True)) == [1, 2, 3, 4]


def test_each_suite_prints_a_part_of_a_run():
    from report import all_suites, report

    for suite in all_suites():
        results = joined(load_of(f"{suite.starts[0]}x", cusmith=1, peer=2, read=1))
        assert f"## {suite.title}" in report(results, full=True)
    assert "| unclaimed | p |" in report(run_of("unclaimed", cusmith=1))


def test_a_comparison_lists_the_loads_that_got_slower():
    from before_after import comparison

    before = joined(*(load_of("large x", name, cusmith=100) for name in ("a", "b", "gone")))
    after = joined(load_of("large x", "a", cusmith=105.1), load_of("large x", "b", cusmith=104.9))
    text = comparison(before, after, 1.05)
    assert "| large x | a | 100 ±0% | 105 ±0% | 1.06 ±0% |" in text
    assert "| large x | b |" not in text
    assert text.endswith("only one of the runs: 1.")


def test_the_chart_has_a_dot_for_each_real_and_drawn_load():
    from chart import chart

    results = joined(
        load_of("real add", "a", cusmith=1, atomicAdd=8),
        load_of("real add", "b", cusmith=2, atomicAdd=1),
        load_of("drawn exact_sum", cusmith=1, atomicAdd=3),
    )
    drawing = ElementTree.fromstring(chart(results))
    fast, slow, between = (float(dot.get("cy")) for dot in drawing.findall(".//{*}circle"))
    assert fast < between < slow
    assert "add: geometric mean 2.00" in drawing.itertext()
    assert chart(run_of(cusmith=1)) is None


def test_the_chart_draws_the_fastest_cub_at_each_size():
    from sweep_chart import sweeps

    from chart import chart
    from results import Results

    times = {"cusmith": [2] * 4, "CUB a": [3, 9, 3, 9], "CUB b": [8, 4, 8, 4], "read": [1] * 4}
    results = Results(
        HEAD
        + "".join(
            f"large f32 add,uniform {16**k},{name},{t},{t},{t},3\n"
            for name, line in times.items()
            for k, t in enumerate(line)
        )
    )
    lines = sweeps(results)["uniform"].values()
    assert [[t.value for t in line.values()] for line in lines] == [[2] * 4, [3, 4, 3, 4], [1] * 4]
    assert "uniform indices" in ElementTree.fromstring(chart(results)).itertext()


def test_runs_joined_end_to_end_are_one():
    results = joined(f"{HEAD}a,p,cusmith,1,1,1,3\n", load_of("b", cusmith=2), HEAD)
    assert list(results.times) == ["a", "b"]
    assert results.columns["b", "p"]["width"] == "4"


def test_a_failed_suite_shows():
    from report import report

    from results import Results

    assert "**Failed**: w is wrong" in report(Results(HEAD + "# failed: w is wrong\n"))
