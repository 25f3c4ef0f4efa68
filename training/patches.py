"""Batches of generated patches, drawn by `examples/patches.rs` and varied here."""

import io
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from network import CELL
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

POOL = 3072  # Patches held at once.
CHUNK = 192  # Patches replaced at once.
REUSE = 5  # Times that a patch is shown, on average: drawing one costs half a training step.


@dataclass
class Batch:
    grey: Tensor
    ridges: Tensor
    cells: Tensor  # Doubled flow (two), and period or zero off the skin.


def draw(program: Path, network: str, side: int, count: int, seed: int) -> NDArray[np.void]:
    command = [str(program), network, str(side), str(count), str(seed)]
    cells = side // CELL
    record = [("grey", "u1", (side, side)), ("ridges", "i1", (side, side))]
    layout = np.dtype([*record, ("cells", "f4", (cells, cells, 3))])
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return np.frombuffer(output, layout)


def reproduce(grey: NDArray[np.uint8], random: np.random.Generator) -> NDArray[np.uint8]:
    """What cameras, editors and file formats do to a picture."""
    image = Image.fromarray(np.ascontiguousarray(grey))
    if random.random() < 0.5:
        tones = np.linspace(0, 1, 256) ** np.exp(random.uniform(-0.6, 0.6))
        if random.random() < 0.3:
            middle = tones[int(grey[::8, ::8].mean())]
            tones = middle + (tones - middle) * np.exp(random.uniform(-0.7, 0.9))
        image = image.point((255 * tones.clip(0, 1)).round().astype(int).tolist())
    if random.random() < 0.4:
        file = io.BytesIO()
        image.save(file, "JPEG", quality=int(random.integers(45, 95)))
        return np.asarray(Image.open(file))
    return np.asarray(image)


def vary(patch: np.void, random: np.random.Generator) -> tuple[NDArray[np.generic], ...]:
    """One of the patch's eight mirror images and quarter turns, reproduced anew."""
    grey, ridges, cells = patch["grey"], patch["ridges"], patch["cells"]
    for axis in (0, 1):
        if random.random() < 0.5:
            grey, ridges = np.flip(grey, axis), np.flip(ridges, axis)
            cells = np.flip(cells, axis) * np.array([1, -1, 1], np.float32)
    if random.random() < 0.5:
        grey, ridges = grey.T, ridges.T
        cells = cells.swapaxes(0, 1) * np.array([-1, 1, 1], np.float32)
    return reproduce(grey, random), ridges, cells


def batches(program: Path, network: str, side: int, size: int, seed: int) -> Iterator[Batch]:
    random = np.random.default_rng(seed)
    pool: list[np.void] = []
    while True:
        fresh = draw(program, network, side, CHUNK, int(random.integers(2**62)))
        pool = [*pool, *fresh][-POOL:]
        for _ in range(CHUNK * REUSE * (len(pool) + POOL) // (2 * POOL * size)):
            chosen = [vary(pool[index], random) for index in random.integers(len(pool), size=size)]
            grey, ridges, cells = (torch.from_numpy(np.stack(part)) for part in zip(*chosen))
            yield Batch(grey[:, None] / 255, ridges[:, None] / 127, cells.permute(0, 3, 1, 2))
