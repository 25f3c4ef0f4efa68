"""Records what each network reads from a fixed image, for the test that Rust reads the same."""

import hashlib

import numpy as np
import torch
from network import SIZES, Network, views
from PIL import Image
from train import MODELS, ROOT, load

FOLDER = ROOT / "tests/fixtures/networks"
STRIDE = 7  # Between the pixels recorded. It is odd, so they fall on every place in a block.


@torch.no_grad()
def main() -> None:
    grey = torch.from_numpy(np.asarray(Image.open(FOLDER / "input.png")) / np.float32(255))
    layers = (ROOT / "training/network.py").read_text().encode()
    for name, size in SIZES.items():
        weights = MODELS / f"{name}.safetensors"
        network = Network(size)
        load(network, weights)
        ridges, maps = network(views(grey[None, None], size))
        values = [ridges.flatten()[::STRIDE], maps[0].permute(1, 2, 0).flatten()]
        source = hashlib.sha256(weights.read_bytes() + layers).digest()
        (FOLDER / f"{name}.f32").write_bytes(source + torch.cat(values).numpy().astype("<f4").data)


if __name__ == "__main__":
    main()
