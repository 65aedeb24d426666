"""What Python programs and the command line call."""

from pathlib import Path

from .config.read import read_config
from .errors import Problems
from .plan import Plan, make_plan


def load_plan(path: Path) -> Plan:
    """Raises InputError with every mistake in the config, found by reading or by planning."""
    problems = Problems(str(path))
    plan = make_plan(read_config(path, problems), problems)
    problems.raise_any()
    return plan
