"""Training steps of graph networks: PyG's own, and those written with plans."""

import copy
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cusmith
import cusmith.torch
import torch
from torch import Tensor, nn
from torch_geometric import nn as pyg
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import add_self_loops

from timing import Way, modes, race, require

NODES, EDGES, FEATURES, CLASSES = 170_000, 1_200_000, 128, 40
_ROUND_SECONDS = 0.04
_SIZES = ((FEATURES, FEATURES), (FEATURES, FEATURES), (FEATURES, CLASSES))
_LAYERS: dict[str, Callable[[int, int], Any]] = {
    "GCN": partial(pyg.GCNConv, cached=True),
    "SAGE": pyg.SAGEConv,
    "GAT": lambda inputs, outputs: pyg.GATConv(inputs, outputs // 4, heads=4, add_self_loops=False),
}


class Stack(nn.Module):
    def __init__(self, layer: Callable[[int, int], Any]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layer(*sizes) for sizes in _SIZES)

    def forward(self, x: Tensor, *graph: Any) -> Tensor:
        for layer in self.layers[:-1]:
            x = layer(x, *graph).relu()
        return self.layers[-1](x, *graph)


class PlannedGCN(nn.Linear):
    def forward(self, x: Tensor, targets: Any, sources: Any, weight: Tensor) -> Tensor:
        x = x @ self.weight.T
        return cusmith.torch.scatter(x, targets, len(x), gather=sources, weight=weight) + self.bias


class PlannedSAGE(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.others, self.own = nn.Linear(inputs, outputs), nn.Linear(inputs, outputs, bias=False)

    def forward(self, x: Tensor, targets: Any, sources: Any) -> Tensor:
        mean = cusmith.torch.scatter(x, targets, len(x), "mean", gather=sources)
        return self.others(mean) + self.own(x)


class Molecules(Stack):
    def forward(self, x: Tensor, *graph: Any) -> Tensor:
        edges, molecule, count = graph
        return pyg.global_mean_pool(super().forward(x, edges), molecule, count)


def _trainer(
    model: Any, inputs: tuple[Any, ...], labels: Tensor, compiled: bool = False
) -> Callable[[], Tensor]:
    """Gives a step on a copy of the model, which returns all its gradients."""
    model = copy.deepcopy(model).cuda()
    optimizer = torch.optim.Adam(model.parameters(), fused=True)
    if compiled:
        model(*inputs)  # GCN normalizes its graph at the first call.
    forward = torch.compile(model) if compiled else model

    def step() -> Tensor:
        optimizer.zero_grad()
        nn.functional.cross_entropy(forward(*inputs), labels).backward()
        optimizer.step()
        return torch.cat([each.grad.flatten() for each in model.parameters()])

    return step


def _reproducible(
    make: Callable[[], Callable[[], Tensor]], mode: Callable[[], Any], name: str
) -> Way:
    with mode():
        steps = [make(), make()]
        runs = [torch.cat([step() for _ in range(3)]) for step in steps]
    require(torch.equal(*runs) and bool(runs[0].isfinite().all()), f"{name} is not reproducible")
    return Way(steps[0], mode)


def _graph() -> tuple[Tensor, Tensor, Tensor]:
    """Features, edges and labels. Degrees follow a power law, up to about 10,000."""
    skewed = (torch.rand(EDGES, device="cuda") ** 2.5 * NODES).long()
    targets = torch.randperm(NODES, device="cuda")[skewed]
    edges = torch.stack([torch.randint(NODES, (EDGES,), device="cuda"), targets])
    return torch.randn(NODES, FEATURES).cuda(), edges, torch.randint(CLASSES, (NODES,)).cuda()


def unchanged(name: str, compiled: bool, _: Path | None) -> None:
    torch._dynamo.config.recompile_limit = 64
    x, edges, labels = _graph()
    if name == "GAT":
        # PyG advises adding them beforehand to a model that is compiled.
        edges, _ = add_self_loops(edges, num_nodes=NODES)
    make = partial(_trainer, Stack(_LAYERS[name]), (x, edges), labels, compiled)
    ways = {
        "cusmith": _reproducible(make, partial(modes, True, True), name),
        "default": Way(make()),
        "deterministic": Way(make(), partial(modes, deterministic=True)),
    }
    race(f"PyG step{', compiled' * compiled}", name, ways, seconds=_ROUND_SECONDS)


def with_plans(name: str, in_tf32: bool, _: Path | None) -> None:
    torch.set_float32_matmul_precision("high" if in_tf32 else "highest")
    x, edges, labels = _graph()
    peer = Way(_trainer(Stack(_LAYERS[name]), (x, edges), labels, compiled=True))
    weights: list[Tensor] = []
    if name == "GCN":
        edges, *weights = gcn_norm(edges, num_nodes=NODES)
    inputs = (x, cusmith.plan(edges[1], NODES), cusmith.plan(edges[0], NODES), *weights)
    make = partial(_trainer, Stack(PlannedGCN if name == "GCN" else PlannedSAGE), inputs, labels)
    ways = {
        "cusmith": _reproducible(partial(make, True), modes, f"planned {name}"),
        "cusmith eager": _reproducible(make, modes, f"planned {name}"),
        "PyG compiled": peer,
    }
    race("PyG step with plans", name + " in TF32" * in_tf32, ways, seconds=_ROUND_SECONDS)


def molecules(_: Path | None) -> None:
    """128 rings of 26 atoms."""
    count, atoms = 128, 26
    nodes = torch.arange(count * atoms, device="cuda")
    molecule = nodes // atoms
    bonds = torch.stack([nodes, molecule * atoms + (nodes + 1) % atoms])
    inputs = (
        torch.randn(len(nodes), FEATURES).cuda(),
        torch.cat([bonds, bonds.flip(0)], 1),
        molecule,
        count,
    )
    labels = torch.randint(CLASSES, (count,)).cuda()
    for name, layer in (_LAYERS | {"GCN": pyg.GCNConv}).items():
        step = _trainer(Molecules(layer), inputs, labels)
        for deterministic in (False, True):
            ways = {
                "cusmith": Way(step, partial(modes, True, deterministic)),
                "PyTorch": Way(step, partial(modes, False, deterministic)),
            }
            race(
                f"PyG step on molecules{', deterministic' * deterministic}",
                name,
                ways,
                seconds=_ROUND_SECONDS,
            )
