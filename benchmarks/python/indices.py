"""Drawn and real indices."""

import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

ORDERS = ("uniform", "zipf", "sorted", "distinct")


class Indices(NamedTuple):
    name: str
    cells: int
    places: Tensor


def between(low: float, high: float) -> int:
    return int(math.exp(random.uniform(math.log(low), math.log(high))))


def drawn(order: str, count: int, cells: int) -> Indices:
    if order == "distinct":
        cells = max(cells, count)
        places = torch.randperm(cells, device="cuda")[:count]
    elif order == "zipf":
        places = (cells ** torch.rand(count, device="cuda")).long() * 2654435761 % cells
    else:
        places = torch.randint(cells, (count,), device="cuda")
    return Indices(
        f"{count} into {cells}, {order}",
        cells,
        places.sort().values if order == "sorted" else places,
    )


def real(folder: Path | None) -> Iterator[Indices]:
    for path in sorted(folder.glob("*.i32")) if folder else ():
        numbers = np.fromfile(path, "<i4")
        yield Indices(path.stem, int(numbers[0]), torch.from_numpy(numbers[1:]).long().cuda())
