"""Batches of generated patches, drawn by `examples/patches.rs` and varied here."""

import io
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from network import CELL, SIZES, views
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

POOL = 900  # Scenes held at once.
CHUNK = 48  # Scenes replaced at once.
REUSE = 2.5  # Pixels trained on for each pixel drawn, since drawing takes time too.
# Whitening works on a whole image, so the latent network's scenes come in several sizes.
SCENE_SIDES = {"latent": (288, 384, 384, 480), "exemplar": (256,)}


@dataclass
class Batch:
    shown: Tensor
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
    image = Image.fromarray(grey)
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


def prepare(record: np.void, network: str, random: np.random.Generator) -> Batch:
    grey = torch.from_numpy(reproduce(record["grey"], random) / np.float32(255))
    shown = views(grey[None, None], SIZES[network])[0].bfloat16()
    cells = torch.tensor(record["cells"]).permute(2, 0, 1)
    return Batch(shown, torch.tensor(record["ridges"])[None], cells)


def cut(scene: Batch, side: int, random: np.random.Generator) -> tuple[Tensor, Tensor, Tensor]:
    """A square of the scene, usually near skin, in one of its eight mirror images and turns."""
    span, whole = side // CELL, scene.cells.shape[1]
    skin = np.argwhere(scene.cells[2].numpy())
    corner = random.integers(whole - span + 1, size=2)
    if len(skin) and random.random() < 0.75:
        corner = (skin[random.integers(len(skin))] - span // 2).clip(0, whole - span)
    top, left = corner.tolist()
    pixels = np.s_[:, top * CELL : top * CELL + side, left * CELL : left * CELL + side]
    parts = [
        scene.shown[pixels],
        scene.ridges[pixels],
        scene.cells[:, top : top + span, left : left + span],
    ]
    signs = torch.ones(3, 1, 1)
    for axis in (1, 2):
        if random.random() < 0.5:
            parts = [part.flip(axis) for part in parts]
            signs[1] *= -1
    if random.random() < 0.5:
        parts = [part.mT for part in parts]
        signs[0] *= -1
    return parts[0], parts[1], parts[2] * signs


def batches(program: Path, network: str, side: int, size: int, seed: int) -> Iterator[Batch]:
    random = np.random.default_rng(seed)
    pool: list[Batch] = []
    while True:
        scene_side = int(random.choice(SCENE_SIDES[network]))
        records = draw(program, network, scene_side, CHUNK, int(random.integers(2**62)))
        pool = [*pool, *(prepare(record, network, random) for record in records)][-POOL:]
        reuse = REUSE * (len(pool) + POOL) / (2 * POOL)
        for _ in range(round(reuse * CHUNK * (scene_side / side) ** 2 / size)):
            chosen = random.integers(len(pool), size=size)
            patches = [cut(pool[index], side, random) for index in chosen]
            shown, ridges, cells = (torch.stack(part) for part in zip(*patches))
            yield Batch(shown, ridges / 127, cells)
