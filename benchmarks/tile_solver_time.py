"""Times the solver on seeded random tiles of up to the largest size, and prints the slowest."""

import sys
import time
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from generator.catalog.architectures import SHARED_KIB
from generator.catalog.banks import ACCESSES, FRAGMENTS
from generator.catalog.types import TYPES
from generator.config.shared_model import Tile
from generator.errors import Problems
from generator.planning.tiles import plan_tile

TILES = 3000


def random_tile(random: Random) -> Tile:
    """It requires to be free of conflicts, since naming what clashes is the most work."""
    type_ = TYPES[random.choice(["u8", "f16", "f32", "f64", "c128"])]
    elements = max(SHARED_KIB.values()) * 1024 // type_.size
    rows = round(elements ** random.random())
    columns = random.choice([elements // rows, random.randint(1, elements // rows)])
    columns = columns - columns % random.choice([1, 16, 128]) or columns
    barred = {
        "tma": columns * type_.size % 16 != 0,
        "wmma": type_.name not in FRAGMENTS or min(rows, columns) < 16,
    }
    share = random.choice([0.5, 1])
    accesses = tuple(each for each in ACCESSES if not barred.get(each) and random.random() < share)
    return Tile("t", type_, rows, columns, accesses or ("columns",), conflict_free=True)


def seconds(tile: Tile) -> float:
    start = time.process_time()
    plan_tile(tile, Problems("config"))
    return time.process_time() - start


def main() -> None:
    random = Random(0)
    tiles = [random_tile(random) for _ in range(TILES)]
    timed = sorted(((seconds(tile), tile) for tile in tiles), key=lambda each: each[0])
    worst, tile = timed[-1]
    print(
        f"{TILES} tiles: median {timed[TILES // 2][0] * 1000:.1f} ms, slowest {worst * 1000:.0f} ms"
    )
    print(f"({tile.rows} x {tile.columns} of {tile.type.name}, for {', '.join(tile.accesses)})")


if __name__ == "__main__":
    main()
