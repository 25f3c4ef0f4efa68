"""The network that reads ridges from an image. The engine's `learn::unet` runs the same layers.

Two streams alternate. The *signal* stream is linear in the image, has no biases, and keeps the
phase of the ridges. The *context* stream is a U-Net that sees only the signal's magnitudes, and
opens and closes gates on it. So the network can only filter what the image holds, and a negative
image gives exactly the negative ridges and the same flow.
"""

import math
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional as F

BLOCK = 4  # Pixels to a cell of the signal stream.
CELL = 8  # Pixels to a cell of the context stream and of the maps.
TYPICAL_PERIOD = 9.0


@dataclass(frozen=True)
class Size:
    """Channels of the signal, and of each stage's context at 1/8, 1/16... of the image."""

    signal: int
    stages: tuple[tuple[int, ...], ...]
    whitened: bool  # Whether a second view of the image has its repeating patterns removed.


SIZES = {
    "latent": Size(48, ((48, 64), (48, 64, 64), (48, 64), (48, 64, 64), (48, 64)), whitened=True),
    "exemplar": Size(32, ((32, 48), (32, 32)), whitened=False),
}


def blur(values: Tensor, sigma: float) -> Tensor:
    """A Gaussian blur whose edge values extend outwards."""
    radius = math.ceil(2.5 * sigma)
    taps = torch.softmax(-0.5 * (torch.arange(-radius, radius + 1) / sigma) ** 2, 0).tolist()
    blurred = F.pad(values, (radius,) * 4, mode="replicate")
    # A convolution of one channel is several times slower on a processor.
    for axis in (2, 3):
        padded, length = blurred, values.shape[axis]
        blurred = taps[0] * padded.narrow(axis, 0, length)
        for first, tap in enumerate(taps[1:], 1):
            blurred.add_(padded.narrow(axis, first, length), alpha=tap)
    return blurred


def local_mean(values: Tensor, sigma: float) -> Tensor:
    coarse = blur(F.avg_pool2d(values, BLOCK), sigma)
    return F.interpolate(coarse, scale_factor=BLOCK, mode="bilinear")


def level(detail: Tensor, sigma: float, floor: float) -> Tensor:
    """Divides by the local contrast."""
    return detail * torch.rsqrt(local_mean(detail * detail, sigma) + floor**2)


def whiten(detail: Tensor) -> Tensor:
    """Suppresses the frequencies that stand out from the others of the same wavelength."""
    spectrum = torch.fft.fft2(detail)
    power = spectrum.real**2 + spectrum.imag**2
    for axis in (2, 3):
        power = 0.5 * power + 0.25 * (power.roll(1, axis) + power.roll(-1, axis))
    power = power.flatten(1) + 1e-6
    ring, counts = rings(detail.shape[2], detail.shape[3], detail.device)
    ring = ring.expand_as(power)
    sums = power.new_zeros(len(power), len(counts)).scatter_add_(1, ring, power.log())
    gain = 1 / (1 + (power / (5 * (sums / counts).exp()).gather(1, ring)) ** 2)
    whitened: Tensor = torch.fft.ifft2(spectrum * gain.view(detail.shape)).real
    return whitened


@cache
def rings(rows: int, columns: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """The ring of each frequency in a spectrum, and how many each ring holds."""
    frequency = torch.hypot(torch.fft.fftfreq(rows)[:, None], torch.fft.fftfreq(columns))
    ring = (frequency * 128).long().flatten().to(device)
    return ring, ring.bincount().clamp(min=1)


def views(grey: Tensor, size: Size) -> Tensor:
    """What the network is shown of each image."""
    detail = grey - local_mean(grey, 1.0)
    plain = level(detail, 1.5, 0.008)
    if not size.whitened:
        return plain
    return torch.cat([plain, level(whiten(level(detail, 5.0, 0.008)), 1.5, 0.1)], dim=1)


def conv(
    inputs: int, outputs: int, side: int = 3, stride: int = 1, gain: float = 1.4, bias: bool = True
) -> nn.Conv2d:
    layer = nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=bias)
    nn.init.normal_(layer.weight, std=gain / math.sqrt(inputs * side * side))
    if layer.bias is not None:
        nn.init.zeros_(layer.bias)
    return layer


def enlarge(values: Tensor) -> Tensor:
    return F.interpolate(values, scale_factor=2)


class Level(nn.Module):
    """One coarser level of a U-Net, holding those below it."""

    def __init__(self, above: int, widths: tuple[int, ...]) -> None:
        super().__init__()
        self.down = conv(above, widths[0], stride=2)
        self.below = Level(widths[0], widths[1:]) if widths[1:] else None
        self.mix = conv(widths[0], widths[0], gain=0.7)
        self.up = conv(widths[0], above, side=1, gain=0.5)

    def forward(self, above: Tensor) -> Tensor:
        here = F.relu(self.down(above))
        if self.below is not None:
            here = self.below(here)
        return above + enlarge(self.up(here + F.relu(self.mix(here))))


class Stage(nn.Module):
    """Updates the context from the signal, then filters the signal through its gates."""

    def __init__(self, signal: int, widths: tuple[int, ...], dilation: int) -> None:
        super().__init__()
        self.look = conv(signal, widths[0], stride=2, gain=1.0)
        self.below = Level(widths[0], widths[1:])
        self.mix = conv(widths[0], widths[0], gain=0.5)
        self.wide_gate = conv(widths[0], signal, side=1, gain=1.0)
        self.near_gate = conv(signal, signal, side=1, gain=0.5)
        self.filter = conv(signal, signal, gain=1.2, bias=False)
        self.filter.dilation = self.filter.padding = (dilation, dilation)

    def forward(self, signal: Tensor, context: Tensor | None) -> tuple[Tensor, Tensor]:
        magnitude = signal.abs()
        seen = F.relu(self.look(magnitude))
        wide = self.below(seen if context is None else context + seen)
        wide = wide + F.relu(self.mix(wide))
        gate = F.hardsigmoid(self.near_gate(magnitude) + enlarge(self.wide_gate(wide)))
        passed = signal * gate
        return passed + self.filter(passed), wide


class Network(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        count = 2 if size.whitened else 1
        self.stem = conv(count * BLOCK * BLOCK, size.signal, bias=False)
        # Every second filter, unless it is the last, skips cells to reach further along the ridges.
        self.stages = nn.ModuleList(
            Stage(size.signal, widths, 2 if index % 2 and index + 1 < len(size.stages) else 1)
            for index, widths in enumerate(size.stages)
        )
        self.ridges = conv(size.signal, BLOCK * BLOCK, gain=0.1, bias=False)
        # Five maps are used; the kernels that run the network want multiples of 16.
        self.maps = conv(size.stages[-1][0], 16, side=1, gain=0.05)
        with torch.no_grad():
            each_view = torch.eye(count)[:, :, None, None]
            self.stem.weight.copy_(torch.kron(each_view, gabor_bank(size.signal // count)))

    def forward(self, shown: Tensor) -> tuple[Tensor, Tensor]:
        """The ridges, and the maps: flow (two), log period, region, clarity."""
        blocks = F.pixel_unshuffle(shown, BLOCK).contiguous(memory_format=torch.channels_last)
        signal, context = self.stem(blocks), None
        for stage in self.stages:
            signal, context = stage(signal, context)
        ridges = F.hardtanh(self.ridges(signal).float())
        return F.pixel_shuffle(ridges, BLOCK), self.maps(context)[:, :5].float()


def gabor_bank(count: int) -> Tensor:
    """Quadrature pairs at every orientation: a first layer that already responds to ridges."""
    axis = torch.arange(3 * BLOCK) - (3 * BLOCK - 1) / 2
    y, x = torch.meshgrid(axis, axis, indexing="ij")
    filters = []
    for index in range(count):
        angle = math.pi * (index // 2) / (count // 2)
        period = (7.0, 11.0)[index // 2 % 2]
        phase = math.tau * (x * math.cos(angle) + y * math.sin(angle)) / period
        wave = torch.cos(phase + index % 2 * math.pi / 2) * torch.exp(-(x * x + y * y) / 24)
        filters.append(0.45 * wave / wave.norm())
    return F.pixel_unshuffle(torch.stack(filters)[:, None], BLOCK)
