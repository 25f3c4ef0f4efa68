"""Records what each network reads from a fixed image, for the test that Rust reads the same."""

import hashlib

import numpy as np
import torch
from codes import BITS, CHANNELS, SIDE, Coder
from network import SIZES, Network, views
from PIL import Image
from train import MODELS, ROOT, load

FOLDER = ROOT / "tests/fixtures/networks"
STRIDE = 7  # Between the pixels recorded. It is odd, so they fall on every place in a block.


@torch.no_grad()
def main() -> None:
    grey = torch.from_numpy(np.asarray(Image.open(FOLDER / "input.png")) / np.float32(255))
    layers = (ROOT / "training/network.py").read_text().encode()

    def record(name: str, values: torch.Tensor) -> None:
        source = hashlib.sha256((MODELS / f"{name}.safetensors").read_bytes() + layers).digest()
        (FOLDER / f"{name}.f32").write_bytes(source + values.numpy().astype("<f4").data)

    for name, size in SIZES.items():
        network = Network(size)
        load(network, MODELS / f"{name}.safetensors")
        ridges, maps = network(views(grey[None, None], size))
        values = [ridges.flatten()[::STRIDE], maps[0].permute(1, 2, 0).flatten()]
        record(name, torch.cat(values))
    coder = Coder()
    load(coder, MODELS / "codes.safetensors")
    surroundings = grey.flatten()[: SIDE * SIDE * CHANNELS].view(1, SIDE, SIDE, CHANNELS)
    record("codes", coder(surroundings - 0.5)[0, : BITS + 2])


if __name__ == "__main__":
    main()
