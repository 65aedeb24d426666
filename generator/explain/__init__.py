"""`cusmith explain`: what the config's variants and tiles become, and why."""

import json

from ..errors import InputError
from ..planning import Plan
from . import tiles, variants
from .query import Query

__all__ = ["Query", "explain"]


def explain(plan: Plan, query: Query, as_json: bool) -> str:
    only_variants = query.type or query.operation or query.space
    if query.tile and only_variants:
        raise InputError("--type, --operation and --space select no tile; use them or --tile")
    findings = [] if query.tile else variants.select(plan, query)
    chosen = [] if only_variants else tiles.select(plan, query)
    if as_json:
        rows = {"cells": variants.as_rows(findings), "tiles": [tiles.as_row(t) for t in chosen]}
        return json.dumps(rows, indent=2)
    parts = [variants.as_text(findings, query)] if findings else []
    parts += map(tiles.as_text, chosen)
    return "\n\n".join(parts) or "The config has no atomics, reducers or tiles."
