"""Trains the network that gives minutiae their codes. See docs/contributing/networks.md.

An exemplar keeps the sign of each output. A latent keeps it only where the output is large, and the
two are compared by how many of those bits differ. The engine's `MinutiaCode` runs the same layers.
"""

import argparse
import math
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
import torch
from network import conv
from torch import Tensor, nn
from torch.nn import functional as F
from train import MODELS, Muon, load, save, short_floats

SIDE, CHANNELS, WIDTH, BITS = 16, 6, 48, 512
RECORD = np.dtype([("truth", "f4", 5), ("surroundings", "i1", (SIDE, SIDE, CHANNELS))])
MARK = 2  # The number of the impression from a crime scene.
# Two minutiae are one if they lie this close on the skin, in pixels and in radians.
SAME_PLACE, SAME_HEADING = 12.0, 0.5
BITS_TO_A_NAT = 8.0
FINGERS = 12  # To a step.
MOST_PROBES = 32  # From one impression.
RIVALS = 2  # How many of an exemplar's minutiae the scan keeps for each of a latent's.


class Coder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.near = conv(CHANNELS, WIDTH, side=5, stride=2, gain=3.0)
        self.wide = conv(WIDTH, WIDTH, stride=2)
        # Two outputs follow the bits; the kernels that run the network want multiples of 16.
        self.code = conv(WIDTH * (SIDE // 4) ** 2, BITS + 16, side=1)
        with torch.no_grad():
            self.code.weight[BITS:] = 0

    def forward(self, surroundings: Tensor) -> Tensor:
        """Each bit's leaning, the share of bits that may differ, and the log odds of being found."""
        seen = F.relu(self.wide(F.relu(self.near(surroundings.permute(0, 3, 1, 2)))))
        summary = seen.permute(0, 2, 3, 1).flatten(1)
        return F.linear(summary, self.code.weight.flatten(1), self.code.bias).float()


@dataclass
class Minutiae:
    surroundings: Tensor
    truth: Tensor  # The finger, the impression, x, y and the heading.

    @staticmethod
    def joined(parts: list["Minutiae"]) -> "Minutiae":
        surroundings = torch.cat([part.surroundings for part in parts])
        return Minutiae(surroundings, torch.cat([part.truth for part in parts]))


class Fingers:
    """The records that the engine's `examples/surroundings.rs` writes."""

    def __init__(self, path: Path, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        records = np.fromfile(path, RECORD)
        starts = np.flatnonzero(np.diff(records["truth"][:, :2], axis=0).any(axis=1)) + 1
        fingers: dict[int, dict[int, np.ndarray]] = {}
        for own in np.split(records, starts):
            finger, impression = own["truth"][0, :2]
            fingers.setdefault(int(finger), {})[int(impression)] = own
        self.fingers = [own for own in fingers.values() if 0 in own and 1 in own]

    def batch(self) -> tuple[Minutiae, Minutiae]:
        """The minutiae of some latents, and of an exemplar of each."""
        latents, exemplars = [], []
        for index in self.random.choice(len(self.fingers), FINGERS, replace=False):
            finger, filed = self.fingers[index], int(self.random.integers(2))
            probes = finger[MARK if MARK in finger and self.random.random() < 0.7 else 1 - filed]
            probes = probes[self.random.permutation(len(probes))[:MOST_PROBES]]
            mirrored = self.random.random() < 0.5
            latents.append(self.varied(probes, mirrored, cut=0.3))
            exemplars.append(self.varied(finger[filed], mirrored, cut=0.1))
        return Minutiae.joined(latents), Minutiae.joined(exemplars)

    def varied(self, records: np.ndarray, mirrored: bool, cut: float) -> Minutiae:
        """With another clarity, confidence and spacing, and a share `cut` at an edge of the skin."""
        seen = torch.from_numpy(records["surroundings"].astype(np.float32))
        clarity, confidence = self.random.uniform(0.007, 0.0115, 2)
        side = -1 if mirrored else 1
        gains = [clarity, clarity, side * clarity, clarity, confidence, side * confidence]
        seen = (seen.flip(1) if mirrored else seen) * torch.tensor(gains).float()
        axis = torch.linspace(-1, 1, SIDE)
        y, x = axis[:, None], axis[None, :]
        # Real skin is pressed and stretched unevenly, so its spacing says less.
        slope = 0.08 * torch.randn(3, len(seen), 1, 1)
        seen[..., 3] += seen[..., 0] * (slope[0] + slope[1] * x + slope[2] * y)
        angle, reach, draw = torch.rand(3, len(seen), 1, 1)
        outwards = x * torch.cos(math.tau * angle) + y * torch.sin(math.tau * angle)
        shown = (4 * (0.3 + 0.7 * reach - outwards)).clamp(0, 1)
        seen *= torch.where(draw < cut, shown, 1.0)[..., None]
        return Minutiae(seen, torch.from_numpy(records["truth"].copy()))


def hardened(soft: Tensor, hard: Tensor, hardness: float) -> Tensor:
    """Goes over to the values that the engine uses, and keeps the slope of the soft ones."""
    return soft + hardness * (hard - soft).detach()


def losses(coder: Coder, latents: Minutiae, exemplars: Minutiae, hardness: float) -> Tensor:
    """For telling minutiae apart, for the share of bits that may differ, and for the odds."""
    with short_floats(torch.device("cpu")):
        ours, theirs = coder(latents.surroundings), coder(exemplars.surroundings)[:, :BITS]
    leaning, share, odds = ours[:, :BITS], ours[:, BITS], ours[:, BITS + 1]
    above, below = (
        hardened(torch.sigmoid(3 * (side - 1)), (side > 1).float(), hardness)
        for side in (leaning, -leaning)
    )
    bits = hardened(torch.tanh(theirs), theirs.sign(), hardness)
    known = (above + below).sum(1)
    likeness = ((above - below) @ bits.T - known[:, None]) / (2 * BITS_TO_A_NAT)

    a, b = latents.truth, exemplars.truth
    same_finger = a[:, None, 0] == b[:, 0]
    near = torch.cdist(a[:, 2:4], b[:, 2:4]) < SAME_PLACE
    same = same_finger & near & (torch.cos(a[:, None, 4] - b[:, 4]) > math.cos(SAME_HEADING))
    mated = same.any(1)
    mate = likeness.masked_fill(~same, -1e4).amax(1)
    with torch.no_grad():
        others = likeness.masked_fill(same, -1e4).logsumexp(1) - math.log(len(b))
        found = mated & ((same_finger & (likeness > mate[:, None])).sum(1) < RIVALS)
    return torch.stack(
        [
            (likeness.logsumexp(1) - mate)[mated].mean(),
            F.smooth_l1_loss(share * known.detach() / BITS_TO_A_NAT, -others),
            F.binary_cross_entropy_with_logits(odds, found.float()),
        ]
    )


def train(coder: Coder, fingers: Fingers, options: argparse.Namespace) -> None:
    inner: list[Tensor] = [coder.near.weight, coder.wide.weight]
    outer = [value for value in coder.parameters() if all(value is not own for own in inner)]
    adam, muon = torch.optim.AdamW(outer, betas=(0.9, 0.98), fused=True), Muon(inner)
    recent, start = torch.zeros(3), time.monotonic()
    for step in count(1):
        left = 1 - (time.monotonic() - start) / (60 * options.minutes)
        if left <= 0 or step % 500 == 0:
            print(f"step {step}", *(f"{mean:.3f}" for mean in recent.tolist()), flush=True)
            save(coder, options.out)
        if left <= 0:
            return
        rate = options.rate * min(step / 100, 1, 1.3 * left)
        hardness = 1.0 if options.resume else min(1.0, 2 * (1 - left))
        parts = losses(coder, *fingers.batch(), hardness)
        coder.zero_grad()
        torch.autograd.backward(parts @ torch.tensor([1.0, 0.05, 1.0]))
        adam.param_groups[0]["lr"] = 0.1 * rate
        adam.step()
        muon.step(torch.tensor(rate))
        recent.lerp_(parts.detach(), 0.01)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, help="from examples/surroundings.rs")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--rate", type=float, default=0.02, help="peak learning rate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--resume", type=Path, help="weights to start from")
    parser.add_argument("--out", type=Path, default=MODELS / "codes.safetensors")
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    coder = Coder()
    if options.resume:
        load(coder, options.resume)
    train(coder, Fingers(options.records, options.seed), options)


if __name__ == "__main__":
    main()
