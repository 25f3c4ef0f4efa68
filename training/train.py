"""Trains a network on generated patches and writes its weights. See docs/training.md."""

import argparse
import copy
import subprocess
from pathlib import Path

import torch
from network import CELL, SIZES, TYPICAL_PERIOD, Network, blur
from patches import Batch, batches
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional as F

ROOT = Path(__file__).resolve().parent.parent
MODELS = ROOT / "crates/engine/assets/models"
# The side of the squares and their number in a batch, taken in turn. Small ones teach
# quickly; large ones accustom the deep layers to being far from an edge.
SQUARES = {"latent": ((192, 8), (288, 4)), "exemplar": ((128, 12), (192, 8))}
# What is saved is a running mean of the weights over about this many steps, so any checkpoint serves.
AVERAGED = 200
CHECKPOINT = 100
WEIGHTS = {"ridges": 4.0, "flow": 1.0, "period": 2.0, "region": 0.15, "clarity": 0.5}


def losses(ridges: Tensor, maps: Tensor, batch: Batch) -> dict[str, Tensor]:
    """Squared errors, so that each output is a posterior mean and shrinks where it is unsure."""
    period = batch.cells[:, 2:]
    skin = (period > 0).float()
    with torch.no_grad():

        def local(values: Tensor) -> Tensor:
            return blur(F.avg_pool2d(values, CELL), 0.8)

        power = local(ridges * ridges) * local(batch.ridges * batch.ridges)
        agreement = local(ridges * batch.ridges) * torch.rsqrt(power + 1e-4)
    log_period = torch.log(period.clamp(min=1) / TYPICAL_PERIOD)
    return {
        "ridges": F.mse_loss(ridges, batch.ridges),
        "flow": ((maps[:, :2] - batch.cells[:, :2]) ** 2 * (0.2 + 0.8 * skin)).mean(),
        "period": ((maps[:, 2:3] - log_period * skin) ** 2 * (0.02 + skin)).mean(),
        "region": F.binary_cross_entropy_with_logits(maps[:, 3:4], skin),
        "clarity": F.mse_loss(maps[:, 4:5], agreement),
    }


class Muon:
    """Momentum whose update to each filter bank is orthogonalised (Jordan and others, 2024)."""

    def __init__(self, filters: list[Tensor]) -> None:
        self.filters = filters
        self.momenta = [torch.zeros_like(weight) for weight in filters]

    @torch.no_grad()
    def step(self, rate: float, decay: float = 0.02, momentum: float = 0.93) -> None:
        for weight, mean in zip(self.filters, self.momenta):
            assert weight.grad is not None
            mean.lerp_(weight.grad, 1 - momentum)
            ahead = weight.grad.lerp(mean, momentum).permute(0, 2, 3, 1)
            update = ahead.flatten(1).bfloat16()
            update = update / (update.norm() + 1e-12)
            for _ in range(4):
                gram = update @ update.T
                polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
                update = torch.addmm(update, polynomial, update, beta=3.4445)
            weight.mul_(1 - rate * decay)
            weight.add_(update.view(ahead.shape).permute(0, 3, 1, 2), alpha=-rate)


def save(network: Network, path: Path) -> None:
    weights = {name: value.half().contiguous() for name, value in network.state_dict().items()}
    for name, layer in network.named_modules():
        if isinstance(layer, torch.nn.Conv2d) and layer.dilation[0] > 1:
            weights[f"{name}.dilation"] = torch.tensor(layer.dilation[:1]).half()
    save_file(weights, path, metadata={"format": "1"})


def load(network: Network, path: Path) -> None:
    stored = load_file(path)
    network.load_state_dict({name: stored[name] for name in network.state_dict()})


def train(network: Network, options: argparse.Namespace) -> None:
    inner = [value for value in network.stages.parameters() if value.dim() == 4]
    outer = [value for value in network.parameters() if all(value is not own for own in inner)]
    muon, adam = Muon(list(inner)), torch.optim.Adam(outer, betas=(0.9, 0.98), fused=True)
    average = copy.deepcopy(network)
    history: list[list[float]] = []
    small, large = (
        batches(options.generator, options.network, side, size, options.seed + side)
        for side, size in SQUARES[options.network]
    )
    for step in range(1, options.steps + 1):
        batch = next(small if step % 2 else large)
        # Warm up, hold, then fall to nothing.
        rate = options.rate * min(step / 60, 1, 1.4 * (1 - step / options.steps))
        with torch.autocast("cpu", torch.bfloat16, enabled=options.bfloat16):
            ridges, maps = network(batch.shown.float())
        parts = losses(ridges, maps, batch)
        network.zero_grad()
        torch.autograd.backward([WEIGHTS[name] * loss for name, loss in parts.items()])
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        adam.param_groups[0]["lr"] = 0.15 * rate
        adam.step()
        muon.step(rate)
        history.append([loss.item() for loss in parts.values()])
        with torch.no_grad():
            for mean, weight in zip(average.parameters(), network.parameters()):
                mean.lerp_(weight, 1 / AVERAGED)
        if step % CHECKPOINT == 0:
            means = torch.tensor(history).mean(0).tolist()
            report = " ".join(f"{name} {mean:.4f}" for name, mean in zip(parts, means))
            print(f"step {step} {report}", flush=True)
            history = []
            save(average, options.out)
    save(average, options.out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=SIZES)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--bfloat16", action="store_true", help="where the processor has it")
    parser.add_argument("--rate", type=float, default=0.006, help="peak learning rate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--resume", type=Path, help="weights to start from")
    parser.add_argument("--generator", type=Path, help="a built examples/patches.rs")
    parser.add_argument("--out", type=Path, help="default: the shipped weights")
    options = parser.parse_args()
    options.out = options.out or MODELS / f"{options.network}.safetensors"
    if options.generator is None:
        build = ["cargo", "build", "--workspace", "--example", "patches"]
        subprocess.run(build, cwd=ROOT, check=True)
        options.generator = ROOT / "target/debug/examples/patches"

    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)
    network = Network(SIZES[options.network])
    if options.resume:
        load(network, options.resume)
    for weight in network.parameters():
        if weight.dim() == 4:
            weight.data = weight.data.contiguous(memory_format=torch.channels_last)
    train(network, options)


if __name__ == "__main__":
    main()
