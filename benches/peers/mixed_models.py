"""Check `ridgeline stats persistence` against independent fits of the same tables.

Usage: python benches/peers/mixed_models.py RIDGELINE [--small N] [--large N]

The seven linear models are compared with statsmodels. It has no maximum-likelihood logistic
mixed model, so that one is compared with a plain grid integration, maximised by SciPy.
Needs numpy, pandas, scipy and statsmodels. The exit status is 1 if anything falls short.
"""

import argparse
import io
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
from numpy.typing import NDArray
from scipy import optimize, special  # type: ignore[import-untyped]
from statsmodels.api import MixedLM  # type: ignore[import-untyped]

Floats = NDArray[np.float64]

# The fixed and the random part of each model.
MODELS: dict[str, tuple[list[str], list[str]]] = {
    "A": ([], []),
    "BT": (["interval"], ["interval"]),
    "BA": (["age"], ["age"]),
    "BQ": (["quality"], ["quality"]),
    "CG": (["interval", "male", "interval * male"], ["interval"]),
    "CR": (["interval", "white", "interval * white"], ["interval"]),
    "D": (["interval", "age", "quality"], ["interval", "age", "quality"]),
}
THREE_DIGITS = 5e-4
# The logistic likelihood is itself approximated, by twelve nodes a dimension.
QUADRATURE = 5e-3
THRESHOLD = -2.0


def persistence(binary: str, *arguments: object) -> pd.DataFrame:
    command = [binary, "stats", "persistence", "--csv", *map(str, arguments)]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    result = pd.read_csv(io.StringIO(done.stdout))
    result.attrs["messages"] = done.stderr
    return result


def simulate(binary: str, path: Path, subjects: int, truth: str) -> pd.DataFrame:
    persistence(binary, "--simulate", subjects, "--from", truth, "--save-scores", path)
    table = pd.read_csv(path)
    return table.assign(male=1.0 * (table.sex == "male"), white=1.0 * (table.race == "white"))


def linear_fit(table: pd.DataFrame, model: str, polish: bool) -> tuple[Floats, float]:
    """The parameters in Ridgeline's order, and the deviance.

    statsmodels gets standardised covariates: on raw years it stops short of the maximum.
    With `polish`, SciPy climbs the last of statsmodels' likelihood, for the fourth digit.
    """
    fixed, random = (
        np.column_stack([np.ones(len(table)), *(table.eval(term) for term in terms)])
        for terms in MODELS[model]
    )
    back = np.eye(fixed.shape[1])
    for k in range(1, len(back)):
        spread = fixed[:, k].std()
        back[0, k], back[k, k] = -fixed[:, k].mean() / spread, 1 / spread
    part = back[: random.shape[1], : random.shape[1]]
    mixed = MixedLM(table.score.to_numpy(), fixed @ back, table.subject.to_numpy(), random @ part)
    fit = mixed.fit(reml=False, method="lbfgs")
    if polish:
        start = fit.params_object.get_packed(use_sqrt=True, has_fe=False)
        peak = optimize.minimize(lambda p: -mixed.loglike(p), start, jac="3-point", tol=1e-4).x
        fit = mixed.fit(peak, reml=False, method="lbfgs", pgtol=1.0)
    triangle = (part @ fit.cov_re @ part.T)[np.tril_indices(len(part))]
    return np.concatenate([back @ fit.fe_params, [fit.scale], triangle]), -2 * fit.llf


def logistic_fit(table: pd.DataFrame) -> Floats:
    """Integrates each subject's two effects over one fixed, fine grid."""
    # A subject with many scores pins its intercept down, so that axis needs the finer steps.
    axes = np.linspace(-5.2, 5.2, 161), np.linspace(-4.8, 4.8, 15)
    u, v = (grid.ravel() for grid in np.meshgrid(*axes))
    prior = special.log_softmax(-(u**2 + v**2) / 2)
    years = table.interval.to_numpy()[:, None]
    sign = np.where(table.score > THRESHOLD, 1.0, -1.0)[:, None]
    starts = np.flatnonzero(table.subject != table.subject.shift())

    def deviance(p: Floats) -> tuple[float, Floats]:
        odds = sign * (p[0] + p[2] * u + years * (p[1] + p[3] * u + p[4] * v))
        joint = np.add.reduceat(special.log_expit(odds), starts) + prior
        posterior, pull = special.softmax(joint, axis=1), sign * special.expit(-odds)
        level, slope = (
            (posterior * np.add.reduceat(pull * x, starts)).sum(axis=0) for x in (1.0, years)
        )
        gradient = [level.sum(), slope.sum(), level @ u, slope @ u, slope @ v]
        return -2 * special.logsumexp(joint, axis=1).sum(), -2 * np.array(gradient)

    p = optimize.minimize(deviance, [5.0, -0.2, 3.0, -0.1, 0.05], jac=True, method="BFGS").x
    return np.array([p[0], p[1], p[2] ** 2, p[2] * p[3], p[3] ** 2 + p[4] ** 2])


def agrees(name: str, ours: pd.DataFrame, theirs: Floats, within: float = THREE_DIGITS) -> bool:
    gap = float(np.max(np.abs(ours.estimate.to_numpy() / theirs - 1)))
    print(f"{name}: largest relative difference {gap:.1e} in {len(theirs)} parameters")
    return gap < within


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--small", type=int, default=150, help="subjects for the comparison")
    parser.add_argument("--large", type=int, default=15_000, help="subjects for the timing")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    passed = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scores.csv")
        if args.small:
            table = simulate(args.binary, path, args.small, "D")
            deviances = (
                persistence(args.binary, path, "--table", "models").set_index("model").deviance
            )
            for model in MODELS:
                theirs, deviance = linear_fit(table, model, polish=True)
                passed.append(
                    agrees(model, persistence(args.binary, path, "--model", model), theirs)
                )
                print(f"  deviance {deviances[model]:.2f}, statsmodels {deviance:.2f}")
            ours = persistence(args.binary, path, "--threshold", THRESHOLD, "--table", "decision")
            passed.append(agrees("logistic", ours, logistic_fit(table), QUADRATURE))
        if args.large:
            table = simulate(args.binary, path, args.large, "BT")
            ours = persistence(args.binary, path, "--time")
            fit = float(ours.attrs["messages"].split("fitted in ")[1].split()[0])
            wall, cpu = time.perf_counter(), time.process_time()
            theirs, _ = linear_fit(table, "BT", polish=False)
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            passed += [agrees(f"BT, {len(table)} scores", ours, theirs), fit <= wall / 10]
            print(f"Seconds a fit: Ridgeline {fit:.3f}, statsmodels {wall:.1f} ({cpu:.1f} of CPU)")
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
