"""Trains the network that rates skin as altered. The engine's `learn::unet` runs the same layers."""

import argparse
import math
from pathlib import Path

import numpy as np
import torch
from network import Level, conv
from torch import Tensor, nn
from torch.nn import functional as F
from train import MODELS, Muon, save, short_floats

MODEL = MODELS / "alteration.safetensors"
SIDE = 128  # Of a square, in pixels at 250 ppi.
CELLS = 32
SURROUNDINGS = 10.0  # The sigma of the mean and of the contrast that the view takes out.
CONTRAST_FLOOR = 0.02
NEITHER = 2


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = conv(4, 32, side=5, gain=0.3, bias=False)
        self.look = conv(32, 32, stride=2)
        self.near = conv(32, 32, gain=0.7)
        self.below = Level(32, (48, 48, 48))
        self.mix = conv(32, 32, gain=0.7)
        # One map is used; the kernels that run the network want multiples of 16.
        self.odds = conv(32, 16, side=1, gain=0.05)
        with torch.no_grad():
            self.stem.weight[:24] = gabor_bank(24)

    def forward(self, shown: Tensor) -> Tensor:
        blocks = F.pixel_unshuffle(shown, 2).contiguous(memory_format=torch.channels_last)
        seen = F.relu(self.look(self.stem(blocks).abs()))
        wide = self.below(seen + F.relu(self.near(seen)))
        return self.odds(wide + F.relu(self.mix(wide)))[:, 0].float()


def gabor_bank(count: int) -> Tensor:
    y, x = torch.meshgrid(torch.arange(10) - 4.5, torch.arange(10) - 4.5, indexing="ij")
    filters = []
    for index in range(count):
        angle = math.tau * (index // 2) / count
        phase = math.tau * (x * math.cos(angle) + y * math.sin(angle)) / (4.0, 5.2)[index // 2 % 2]
        wave = torch.cos(phase + index % 2 * math.pi / 2) * torch.exp(-(x * x + y * y) / 10)
        filters.append(0.4 * wave / wave.norm())
    return F.pixel_unshuffle(torch.stack(filters)[:, None], 2)


def smoothing(sigma: float) -> Tensor:
    """The matrix of a Gaussian blur along one axis, whose edge values extend outwards."""
    offsets = torch.arange(-math.ceil(2.5 * sigma), math.ceil(2.5 * sigma) + 1)
    taps = torch.softmax(-0.5 * (offsets / sigma) ** 2, 0).expand(SIDE, -1)
    sources = (torch.arange(SIDE)[:, None] + offsets).clamp(0, SIDE - 1)
    return torch.zeros(SIDE, SIDE).scatter_add_(1, sources, taps)


WIDE = smoothing(SURROUNDINGS)
BLURS = [smoothing(sigma) for sigma in (0.3, 0.45, 0.6, 0.8)]
GRAIN = torch.randn(64, 1, SIDE, SIDE, generator=torch.Generator().manual_seed(1))
CLOUDS = F.normalize(smoothing(15.0), dim=1) @ GRAIN @ F.normalize(smoothing(15.0), dim=1).T


def view(grey: Tensor) -> Tensor:
    detail = grey - WIDE @ grey @ WIDE.T
    return detail * torch.rsqrt(WIDE @ (detail * detail) @ WIDE.T + CONTRAST_FLOOR**2)


def pick(count: int) -> int:
    return int(torch.randint(count, ()))


def worn(grey: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """What a card or a sensor does to natural and altered skin alike."""
    count = len(grey)

    def sometimes(share: float, most: float) -> Tensor:
        return most * torch.rand(count, 1, 1, 1) * (torch.rand(count, 1, 1, 1) < share)

    # Creases, a pen's strokes and the lines of a box.
    axis = torch.arange(SIDE) - SIDE / 2
    for square in grey[: count // 2]:
        tone = float(pick(3) > 0)
        for turn, place, width, length, bend in torch.rand(1 + pick(3), 5).tolist():
            cos, sin = math.cos(math.tau * turn), math.sin(math.tau * turn)
            along, across = axis * cos + axis[:, None] * sin, axis * sin - axis[:, None] * cos
            gap = (across - 60 * place + 0.02 * (bend - 0.5) * along * along).abs()
            ink = (0.8 + 2 * width**2 - gap).clamp(0, 1) * (along.abs() < 15 + 90 * length)
            square.lerp_(torch.tensor(tone), 0.9 * ink)
    # Too much ink in places, and too little.
    clouds = CLOUDS[torch.randint(len(CLOUDS), (count,))]
    grey = (grey + sometimes(0.5, 0.2) * clouds).clamp(0, 1)
    for square, label in zip(grey[-count // 6 :], labels[-count // 6 :]):
        width = 1 + pick(3)
        square[:, :, : 4 * width], label[:, :width] = 0.5 * pick(3) / 2, 0
    if pick(2):
        coarse = F.interpolate(grey, 96 + pick(16), mode="bicubic").clamp(0, 1)
        grey = F.interpolate(coarse, SIDE, mode="bicubic")
    else:
        blur = BLURS[pick(len(BLURS))]
        grey = blur @ grey @ blur.T
    grain = GRAIN[torch.randint(len(GRAIN), (count,))].roll(pick(SIDE), 3)
    grey = (grey + sometimes(0.5, 0.1) * grain) * (1 - sometimes(0.5, 0.6))
    grey = torch.where(sometimes(0.1, 1) > 0, -grey, grey)
    turns = pick(4)
    grey, labels = grey.rot90(turns, (-2, -1)), labels.rot90(turns, (-2, -1))
    return (grey.flip(-1), labels.flip(-1)) if pick(2) else (grey, labels)


def train(squares: Tensor, options: argparse.Namespace) -> None:
    network = Network().to(memory_format=torch.channels_last)
    is_inner = {
        n: p.dim() == 4 and n[:4] not in ("stem", "odds") for n, p in network.named_parameters()
    }
    muon = Muon([p for n, p in network.named_parameters() if is_inner[n]])
    adam = torch.optim.Adam(
        [p for n, p in network.named_parameters() if not is_inner[n]], fused=True
    )
    recent = 0.0
    for step in range(1, options.steps + 1):
        batch = squares[torch.randint(len(squares), (options.batch,))]
        grey, labels = worn(
            batch[:, : SIDE * SIDE].view(-1, 1, SIDE, SIDE) / 255,
            batch[:, SIDE * SIDE :].view(-1, CELLS, CELLS),
        )
        shown = view(grey)
        with short_floats(shown.device):
            odds = network(shown)
        # A small alteration counts nearly as much as a large one.
        altered = (labels == 1).float()
        emphasis = (150 / (altered.sum((1, 2), keepdim=True) + 10)).clamp(1, 5)
        weights = torch.where(labels == 1, emphasis, labels != NEITHER)
        loss = F.binary_cross_entropy_with_logits(odds, altered, weights)
        network.zero_grad()
        loss.backward()
        rate = min(step / 50, 1, 1.4 * (1 - step / (options.steps + 1)))
        adam.param_groups[0]["lr"] = 0.002 * rate
        adam.step()
        muon.step(torch.tensor(0.015 * rate))
        recent += (loss.item() - recent) / min(step, 200)
        if step % 250 == 0 or step == options.steps:
            print(f"step {step} loss {recent:.4f}", flush=True)
            save(network, options.out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "squares", type=Path, help="written by the engine's examples/alterations.rs"
    )
    parser.add_argument("--steps", type=int, default=8000)
    parser.add_argument("--batch", type=int, default=18)
    parser.add_argument("--out", type=Path, default=MODEL)
    options = parser.parse_args()
    torch.manual_seed(1)
    squares = np.fromfile(options.squares, np.uint8).reshape(-1, SIDE * SIDE + CELLS * CELLS)
    train(torch.from_numpy(squares), options)


if __name__ == "__main__":
    main()
