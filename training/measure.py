"""Prints a network's own orientation error on a set laid out as `ridgeline generate` does."""

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from network import SIZES, Network, views
from PIL import Image
from torch.nn import functional as F
from train import MODELS, load


@torch.no_grad()
def error(network: Network, name: str, image: Path, reference: Path) -> float:
    """The root mean square difference in degrees from a table of `x,y,degrees`."""
    grey = torch.from_numpy(np.asarray(Image.open(image).convert("L")) / np.float32(255))
    padding = (0, -grey.shape[1] % 32, 0, -grey.shape[0] % 32)
    _, maps = network(views(F.pad(grey[None, None], padding, mode="reflect"), SIZES[name]))
    x, y, degrees = np.loadtxt(reference, delimiter=",", skiprows=1, usecols=(0, 1, 2)).T
    cos, sin = F.avg_pool2d(maps[0, :2], 2).numpy()[:, y.astype(int) // 16, x.astype(int) // 16]
    difference = (np.degrees(np.arctan2(sin, cos)) / 2 - degrees + 90) % 180 - 90
    return float(np.sqrt(np.mean(difference**2)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=SIZES)
    parser.add_argument("set", type=Path, help="holds staged/ and flow/")
    parser.add_argument("--weights", type=Path, help="default: the shipped ones")
    options = parser.parse_args()
    network = Network(SIZES[options.network])
    load(network, options.weights or MODELS / f"{options.network}.safetensors")

    errors: dict[tuple[str, str], list[float]] = defaultdict(list)
    with open(options.set / "staged/truth.csv", newline="") as file:
        for row in csv.DictReader(file):
            image = next((options.set / "staged").glob(f"{row['latent']}.[pj][np]g"))
            reference = options.set / "flow" / f"{row['latent']}.csv"
            half = "held out" if int(row["mate"][1:]) % 4 else "tuning"
            degrees = error(network, options.network, image, reference)
            for group in ("all", row["group"]):
                errors[half, group].append(degrees)
    print("half,group,degrees,n")
    for (half, group), values in sorted(errors.items()):
        print(f"{half},{group},{fmean(values):.1f},{len(values)}")


if __name__ == "__main__":
    main()
