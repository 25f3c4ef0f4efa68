"""Check `ridgeline stats persistence` against independent fits of the same tables.

Usage: python benches/peers/mixed_models.py RIDGELINE

The seven linear models are compared with statsmodels. It has no maximum-likelihood logistic
mixed model, so that one is compared with a plain grid integration, maximised by SciPy.
Prints `check,value`: the largest relative difference in any parameter, and the times of a fit.
"""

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
THRESHOLD = -2.0
# Subjects for the comparison, and for the timing.
SMALL, LARGE = 150, 15_000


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


def linear_fit(table: pd.DataFrame, model: str, polish: bool) -> Floats:
    """The parameters in Ridgeline's order.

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
    return np.concatenate([back @ fit.fe_params, [fit.scale], triangle])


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


def gap(ours: pd.DataFrame, theirs: Floats) -> float:
    return float(np.max(np.abs(ours.estimate.to_numpy() / theirs - 1)))


def main(binary: str, path: Path) -> None:
    print("check,value")
    table = simulate(binary, path, SMALL, "D")
    gaps = [
        gap(persistence(binary, path, "--model", model), linear_fit(table, model, polish=True))
        for model in MODELS
    ]
    print(f"linear,{max(gaps)}")
    ours = persistence(binary, path, "--threshold", THRESHOLD, "--table", "decision")
    print(f"logistic,{gap(ours, logistic_fit(table))}")

    table = simulate(binary, path, LARGE, "BT")
    ours = persistence(binary, path, "--time")
    print(f"our seconds,{ours.attrs['messages'].split('fitted in ')[1].split()[0]}")
    start = time.perf_counter()
    theirs = linear_fit(table, "BT", polish=False)
    print(f"their seconds,{time.perf_counter() - start}")
    print(f"large,{gap(ours, theirs)}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder, "scores.csv"))
