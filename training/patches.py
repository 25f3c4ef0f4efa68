"""Batches of generated patches, drawn by `examples/patches.rs` and varied here."""

import io
import queue
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from network import CELL, Size, blur, views
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

CHUNK = 8  # Scenes read at once.
PARTS = 3  # Of a cell: doubled flow (two), and period or zero off the skin.


@dataclass
class Batch:
    shown: Tensor
    ridges: Tensor
    cells: Tensor


def uniform(like: Tensor, low: float = 0.0, high: float = 1.0) -> Tensor:
    """One number for each patch of a batch."""
    shape = (len(like),) + (1,) * (like.dim() - 1)
    return low + (high - low) * torch.rand(shape, device=like.device)


def chance(like: Tensor, probability: float) -> Tensor:
    return uniform(like) < probability


class Pool:
    """The latest scenes of one size, which generators keep replacing."""

    def __init__(self, side: int, capacity: int, device: torch.device) -> None:
        self.side = side
        self.length = 2 * side**2 + (side // CELL) ** 2 * PARTS * 4
        self.scenes = torch.empty(
            capacity // CHUNK * CHUNK, self.length, dtype=torch.uint8, device=device
        )
        self.filled = torch.zeros((), device=device)
        self.drawn = 0
        self.arrivals: queue.Queue[Tensor] = queue.Queue(32)

    def feed(self, program: Path, network: str, seed: int) -> None:
        """Starts one more generator."""
        command = [str(program.resolve()), network, str(self.side), str(seed)]
        output = subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=1 << 20).stdout
        assert isinstance(output, io.BufferedReader)
        threading.Thread(target=self.read, args=(output, seed), daemon=True).start()

    def read(self, output: io.BufferedReader, seed: int) -> None:
        random = np.random.default_rng(seed)
        while True:
            chunk = np.empty((CHUNK, self.length), np.uint8)
            if output.readinto(chunk.data) < chunk.size:
                return
            for scene in chunk[: CHUNK // 3]:
                grey, file = scene[: self.side**2].reshape(self.side, -1), io.BytesIO()
                Image.fromarray(grey).save(file, "JPEG", quality=int(random.integers(45, 95)))
                grey[:] = np.asarray(Image.open(file))
            self.arrivals.put(torch.from_numpy(chunk))

    def refresh(self, at_least: int, at_most: float) -> None:
        """Takes in the scenes that have arrived, within these limits on the number drawn so far."""
        while self.drawn < at_least or (self.drawn < at_most and not self.arrivals.empty()):
            first = self.drawn % len(self.scenes)
            self.scenes[first : first + CHUNK] = self.arrivals.get(timeout=120)
            self.drawn += CHUNK
        self.filled.fill_(min(self.drawn, len(self.scenes)))

    def batch(self, count: int, side: int, size: Size) -> Batch:
        chosen = 0.99999 * self.filled * torch.rand(count, device=self.scenes.device)
        scenes, pixels, span = self.scenes[chosen.long()], self.side**2, self.side // CELL
        grey = scenes[:, :pixels].view(count, 1, self.side, -1) / 255
        ridges = scenes[:, pixels : 2 * pixels].view(torch.int8).view(count, 1, self.side, -1)
        cells = scenes[:, 2 * pixels :].contiguous().view(torch.float32)
        cells = cells.view(count, span, span, PARTS).permute(0, 3, 1, 2)
        return cut(Batch(views(reproduce(grey), size), ridges, cells), side)


def reproduce(grey: Tensor) -> Tensor:
    """What cameras, scanners and editors do to a picture."""
    grey = grey ** (uniform(grey, -0.7, 0.7) * chance(grey, 0.5)).exp()
    # Softened or sharpened.
    grey = torch.lerp(grey, blur(grey, 1.3), uniform(grey, -1.2, 1.0) * chance(grey, 0.4))
    middle = grey.mean((2, 3), keepdim=True)
    contrast = uniform(grey, -0.9, 0.9) * chance(grey, 0.3) + 2.0 * chance(grey, 0.03)
    grey = middle + (grey - middle) * contrast.exp()
    noise = torch.randn_like(grey)
    grain = torch.where(chance(grey, 0.5), noise, 3 * blur(noise, 1.0))
    grey = grey + grain * uniform(grey, -6.0, -3.6).exp() * chance(grey, 0.3)
    return (255 * grey.clamp(0, 1)).round() / 255


def somewhere(where: Tensor) -> tuple[Tensor, Tensor]:
    """The row and column of a cell of each patch: one of those that are set, if any is."""
    place = (where + torch.rand_like(where, dtype=torch.float32)).flatten(1).argmax(1)
    return place // where.shape[-1], place % where.shape[-1]


def cut(scenes: Batch, side: int) -> Batch:
    """A square of each scene, usually near skin, in one of its eight mirror images and turns."""
    skin, span = scenes.cells[:, 2] > 0, side // CELL
    middle = somewhere(skin & chance(skin, 0.8))
    corner = [(at - span // 2).clamp(0, skin.shape[-1] - span) for at in middle]
    *flips, turned = (chance(corner[0], 0.5) for _ in range(3))

    def square(values: Tensor, step: int) -> Tensor:
        ahead = torch.arange(span * step, device=values.device)
        rows, columns = (
            step * first[:, None] + torch.where(flip[:, None], ahead.flip(0), ahead)
            for first, flip in zip(corner, flips)
        )
        values = values.take_along_dim(rows[:, None, :, None], 2)
        values = values.take_along_dim(columns[:, None, None, :], 3)
        return torch.where(turned[:, None, None, None], values.mT, values)

    cells = square(scenes.cells, 1)
    negated = torch.stack([turned, flips[0] ^ flips[1]], 1)
    signs = F.pad(1.0 - 2.0 * negated, (0, PARTS - 2), value=1.0)[:, :, None, None]
    return Batch(square(scenes.shown, CELL), square(scenes.ridges, CELL) / 127, cells * signs)
