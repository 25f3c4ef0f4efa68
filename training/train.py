"""Trains a network on generated patches. See docs/contributing/networks.md."""

import argparse
import copy
import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

import torch
from network import CELL, SIZES, TYPICAL_PERIOD, Network, blur
from patches import Batch, Pool
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional as F

ROOT = Path(__file__).resolve().parent.parent
MODELS = ROOT / "crates/engine/assets/models"
# The side of a scene, and of the square cut from it. Small squares teach quickly; large ones, at
# every fourth step, accustom the deep layers to being far from an edge.
SIDES = {"latent": ((352, 256), (576, 512)), "exemplar": ((224, 160), (384, 320))}
# What is saved is a running mean of the weights over about this many steps, so any checkpoint serves.
AVERAGED = 200
REUSE = 12  # Squares cut from each scene, at least.
CHECKPOINT = 20  # Seconds.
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
        alike = defaultdict(list)
        for weight in filters:
            alike[weight.shape].append(weight)
        self.groups = [(group, torch.zeros_like(torch.stack(group))) for group in alike.values()]

    @torch.no_grad()
    def step(self, rate: Tensor, decay: float = 0.05, momentum: float = 0.93) -> None:
        for group, mean in self.groups:
            slopes = torch.stack([weight.grad for weight in group if weight.grad is not None])
            mean.lerp_(slopes, 1 - momentum)
            update = slopes.lerp(mean, momentum).flatten(2)
            update = update / (update.norm(dim=(1, 2), keepdim=True) + 1e-12)
            for _ in range(4):
                gram = update @ update.mT
                polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
                update = torch.baddbmm(update, polynomial, update, beta=3.4445)
            changes = rate * (update.view(mean.shape) + decay * torch.stack(group))
            for weight, change in zip(group, changes):
                weight.sub_(change)


def save(network: torch.nn.Module, path: Path) -> None:
    weights = {
        name: value.half().cpu().contiguous() for name, value in network.state_dict().items()
    }
    for name, layer in network.named_modules():
        if isinstance(layer, torch.nn.Conv2d) and layer.dilation[0] > 1:
            weights[f"{name}.dilation"] = torch.tensor(layer.dilation[:1]).half()
    save_file(weights, path, metadata={"format": "1"})


def load(network: torch.nn.Module, path: Path) -> None:
    stored = load_file(path)
    network.load_state_dict({name: stored[name] for name in network.state_dict()})


def short_floats(device: torch.device) -> torch.autocast:
    """Sixteen bits, where the hardware has them: twice as fast."""
    native = device.type == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(device.type, torch.bfloat16, enabled=native, cache_enabled=False)


def recorded(step: Callable[[], None]) -> Callable[[], None]:
    """The step as one GPU graph, since its thousands of small kernels take longer to start than to run."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def train(network: Network, pools: list[Pool], options: argparse.Namespace) -> None:
    size, device = SIZES[options.network], pools[0].scenes.device
    on_gpu = device.type == "cuda"
    inner = [value for value in network.stages.parameters() if value.dim() == 4]
    outer = [value for value in network.parameters() if all(value is not own for own in inner)]
    rate, outer_rate = torch.zeros((), device=device), torch.zeros((), device=device)
    adam = torch.optim.Adam(outer, outer_rate, betas=(0.9, 0.98), fused=True, capturable=on_gpu)
    muon = Muon(list(inner))
    average = torch.optim.swa_utils.get_ema_multi_avg_fn(1 - 1 / AVERAGED)
    averaged = copy.deepcopy(network)
    recent = torch.zeros(len(WEIGHTS), device=device)

    def learn(pool: Pool, patches: int, side: int) -> None:
        batch = pool.batch(patches, side, size)
        with short_floats(device):
            ridges, maps = network(batch.shown)
        parts = losses(ridges, maps, batch)
        network.zero_grad()
        torch.autograd.backward([weight * parts[name] for name, weight in WEIGHTS.items()])
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        adam.step()
        muon.step(rate)
        average(list(averaged.parameters()), list(network.parameters()), None)
        recent.lerp_(torch.stack([parts[name].detach() for name in WEIGHTS]), 1 / AVERAGED)

    steps: list[Callable[[], None]] = []
    for pool, (_, side), patches in zip(
        pools, SIDES[options.network], (options.batch, options.batch // 4)
    ):
        pool.refresh(at_least=2 * patches, at_most=0)
        step = partial(learn, pool, patches, side)
        steps.append(recorded(step) if on_gpu else step)

    start = saved = time.monotonic()
    for number in count(1):
        now = time.monotonic()
        left = 1 - (now - start) / (60 * options.minutes)
        if left <= 0 or now - saved > CHECKPOINT:
            report = " ".join(f"{name} {mean:.4f}" for name, mean in zip(WEIGHTS, recent.tolist()))
            print(f"step {number} scenes {sum(pool.drawn for pool in pools)} {report}", flush=True)
            if not recent.isfinite().all():
                raise SystemExit("The training diverged: try a lower --rate.")
            save(averaged, options.out)
            saved = now
        if left <= 0:
            return
        # Warm up, hold, then fall to nothing.
        rate.fill_(options.rate * min(number / 200, 1, 1.4 * left))
        outer_rate.copy_(0.15 * rate)
        turn = int(number % 4 == 0)
        # Drawing a scene costs about as much as learning from it does on a processor.
        pools[turn].refresh(
            at_least=0, at_most=number * options.batch / REUSE / (12 if turn else 1)
        )
        steps[turn]()
        if on_gpu and turn:
            torch.cuda.synchronize()


def main() -> None:
    on_gpu = torch.cuda.is_available()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=SIZES)
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument(
        "--batch", type=int, default=48 if on_gpu else 8, help="small squares a step"
    )
    parser.add_argument(
        "--scenes", type=int, default=40_000 if on_gpu else 4000, help="held at once"
    )
    parser.add_argument("--rate", type=float, default=0.004, help="peak learning rate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--resume", type=Path, help="weights to start from")
    parser.add_argument("--generator", type=Path, help="a built examples/patches.rs")
    parser.add_argument("--out", type=Path, help="default: the shipped weights")
    options = parser.parse_args()
    options.out = options.out or MODELS / f"{options.network}.safetensors"
    if options.generator is None:
        build = ["cargo", "build", "--workspace", "--example", "patches"]
        subprocess.run(build, cwd=ROOT, check=True)
        options.generator = ROOT / "target/debug/examples/patches"

    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = True
    device = torch.device("cuda" if on_gpu else "cpu")
    if on_gpu:
        torch.set_num_threads(1)
    pools = [
        Pool(side, options.scenes // share, device)
        for (side, _), share in zip(SIDES[options.network], (1, 4))
    ]
    for number in range(max((os.cpu_count() or 2) - 1, 2)):
        pools[number % 4 == 1].feed(
            options.generator, options.network, 1000 * options.seed + number
        )
    network = Network(SIZES[options.network])
    if options.resume:
        load(network, options.resume)
    train(network.to(device, memory_format=torch.channels_last), pools, options)


if __name__ == "__main__":
    main()
