"""Fit the laws of spin, runner, debris and radius to SPH runs, and write csrc/physics/fitted.c.

Every trial and every score goes through the compiled code. Scores are by five-fold
cross-validation, split by run or by series of runs. The laws are fitted with each run's own
remnant masses, so they do not depend on the model, and are scored with the default model's too.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import fit_observations as observed
import numpy as np
import pandas as pd
from collml.runtime.arrays import Floats, pointer
from collml.runtime.native import ffi, lib
from scipy.optimize import approx_fprime, least_squares
from sklearn.model_selection import GroupKFold

ROOT = Path(__file__).resolve().parents[1]
MASS, FIELDS = lib.COLLML_BODY_MASS, lib.COLLML_BODY_FIELDS
POS, VEL, SPIN = lib.COLLML_BODY_POS, lib.COLLML_BODY_VEL, lib.COLLML_BODY_SPIN
DEBRIS_FIELDS = [name for name, _ in ffi.typeof("collml_debris_exit").fields]
WATER_VOLUME = ffi.offsetof("collml_radius_constants", "water") // 8
FRAGMENTS = 100  # for the scores

STEPS = 100

LAW = np.dtype(
    [
        ("hidden_bias", np.float32, lib.COLLML_LAW_UNITS),
        ("hidden", np.float32, (lib.COLLML_LAW_FEATURES, lib.COLLML_LAW_UNITS)),
        ("output_bias", np.float32, lib.COLLML_LAW_OUTPUTS),
        ("output", np.float32, (lib.COLLML_LAW_UNITS, lib.COLLML_LAW_OUTPUTS)),
    ]
)
LAWS = np.dtype([(name, LAW) for name, _ in ffi.typeof("collml_laws").fields])


class Design(NamedTuple):
    """Residuals are scaled to be of order one."""

    features: int
    start: list[float]  # the outputs that the fit starts from
    decay: float  # each weight times this is one more residual
    stray: float  # a larger residual counts linearly


DESIGNS = {
    "spin": Design(8, [0.3, 0.1, 0.3, 0.5, 0.1], 1, 2),
    "runner": Design(7, [0.8, 0.0, 0.1, 0.3], 6, 3),
    "debris": Design(4, [0.3, 0.1, 0.8, 0.4, 0.3, 0.3, 0.2, 0.5], 3, 2),
}

Residuals = Callable[[Any], Floats]


def _settings() -> Floats:
    settings = np.empty(lib.COLLML_SETTING_FIELDS)
    lib.collml_settings_general(lib.COLLML_UNITS_SI, len(settings), pointer(settings))
    settings[[lib.COLLML_SETTING_G, lib.COLLML_SETTING_EARTH_MASS]] = 1
    return settings


def resolver(runs: pd.DataFrame, *, own_masses: bool) -> Callable[[Any], tuple[Floats, Floats]]:
    """A function of the laws that gives each run's parts and results."""
    a, b = observed.pairs_at_contact(runs)
    masses = pointer(runs[["m_largest", "m_second"]].fillna(0).to_numpy().copy("C"))
    given = pointer(_settings()), len(runs), pointer(a), pointer(b)

    def resolve(laws: Any) -> tuple[Floats, Floats]:
        parts = np.empty((len(runs), lib.COLLML_PARTS, FIELDS))
        results = np.empty((len(runs), lib.COLLML_RESULT_FIELDS))
        outputs = masses if own_masses else ffi.NULL, pointer(parts), pointer(results)
        if lib.collml_train_resolve(pointer(laws, "collml_laws"), *given, *outputs) < 0:
            raise ValueError("a run was refused")
        return parts, results

    return resolve


def spin_sizes(runs: pd.DataFrame, parts: Floats) -> tuple[Floats, Floats]:
    """Ours and the runs': the two remnants' spins, each in its parent's M sqrt(G M R)."""
    masses = np.array([runs.m_target, runs.m_target * runs.mass_ratio]).T
    unit = np.sqrt(masses**3 * runs[["r_target", "r_impactor"]].to_numpy())
    ours = np.linalg.norm(parts[:, :2, SPIN : SPIN + 3], axis=2)
    return ours / unit, runs[["spin_largest", "spin_second"]].to_numpy() / unit


def spin_residuals(runs: pd.DataFrame) -> Residuals:
    resolve = resolver(runs, own_masses=True)
    parts, _ = resolve(np.zeros(1, LAWS))
    _, true = spin_sizes(runs, parts)
    exists = (parts[:, :2, MASS] > 0) & np.isfinite(true)
    true = true[exists]
    unit = (spin_sizes(runs, np.ones_like(parts))[0] / 3**0.5)[exists]
    # A slow spin should be right in proportion too.
    scale = 0.06 * np.sqrt(true + 0.02)
    return lambda laws: (
        (np.linalg.norm(resolve(laws)[0][:, :2, SPIN : SPIN + 3], axis=2)[exists] * unit - true)
        / scale
    )


def runner_errors(runs: pd.DataFrame) -> Callable[[Floats], Floats]:
    """Columns: speed in escape speeds, deflection in radians, angular momentum over that before.
    A row is NaN where we have no runner."""
    escape = observed.escape_speed(runs)
    before = (runs.r_target + runs.r_impactor) * runs.v_ratio * np.sin(np.radians(runs.angle_deg))
    scales = np.array([escape, np.ones(len(runs)), before * escape]).T
    true = runs[["speed", "deflection", "momentum"]].to_numpy()

    def errors(parts: Floats) -> Floats:
        apart = parts[:, 1] - parts[:, 0]
        # Of two equal bodies, either may be taken as the target.
        apart *= np.where((runs.mass_ratio == 1) & (apart[:, VEL + 1] < 0), -1, 1)[:, None]
        position, velocity = (apart[:, at] + 1j * apart[:, at + 1] for at in (POS, VEL))
        with np.errstate(all="ignore"):
            ours = observed.exit_of(position, velocity, parts[:, :2, MASS].sum(axis=1))
        return (
            np.where(parts[:, 1, [MASS]] > 0, np.array([*ours.values()]).T - true, np.nan) / scales
        )

    return errors


def runner_residuals(runs: pd.DataFrame) -> Residuals:
    resolve, errors = resolver(runs, own_masses=True), runner_errors(runs)
    return lambda laws: np.nan_to_num(errors(resolve(laws)[0]) / [0.015, 0.04, 0.1]).ravel()


def debris_residuals(runs: pd.DataFrame) -> Residuals:
    sine = np.sin(np.radians(runs.angle_deg.to_numpy()))
    impacts = np.column_stack(
        [runs.total, runs.mass_ratio, runs.v_ratio, sine, np.zeros((len(runs), 3))]
    )
    names = "forward", "outward", "speed_p50", "dispersion", "beaming", "out_of_plane", "piece1"
    true = runs[list(names)].to_numpy()
    scales = np.column_stack(
        [0.1 * true[:, [3, 3, 3, 3]], np.tile([0.06, 0.04, 0.06], (len(runs), 1))]
    )

    def residuals(laws: Any) -> Floats:
        exits = np.empty(true.shape)
        law, out = (
            pointer(laws["debris"].copy(), "collml_law"),
            pointer(exits, "collml_debris_exit"),
        )
        lib.collml_train_debris(law, len(runs), pointer(impacts, "collml_encounter"), out)
        exits[:, DEBRIS_FIELDS.index("outward")] *= sine
        return np.asarray((exits - true) / scales).ravel()

    return residuals


RESIDUALS = {"spin": spin_residuals, "runner": runner_residuals, "debris": debris_residuals}


def fit_law(name: str, runs: pd.DataFrame, others: Any) -> Any:
    """The laws `others`, with the named one fitted to `runs`."""
    features, outputs, decay, stray = DESIGNS[name]
    laws, residuals = others.copy(), RESIDUALS[name](runs)
    laws[name] = np.zeros(1, LAW)
    law = laws[name][0]
    free = [law["hidden_bias"], law["hidden"][:features], law["output"][:, : len(outputs)]]
    free.append(law["output_bias"][: len(outputs)])
    ends = np.cumsum([part.size for part in free])

    def loss(weights: Floats) -> Floats:
        for part, values in zip(free, np.split(weights, ends), strict=False):
            part[...] = values.reshape(part.shape)
        errors = residuals(laws)
        softened = errors / (1 + (errors / stray) ** 2) ** 0.25
        return np.concatenate([softened, decay * weights[: ends[-2]]])

    rng = np.random.default_rng(0)
    hidden = rng.normal(0, 0.7, (features, lib.COLLML_LAW_UNITS))
    start = [-0.7 * hidden.sum(axis=0), hidden.ravel(), rng.normal(0, 0.01, free[2].size), outputs]
    slopes = partial(approx_fprime, f=loss, epsilon=1e-3)  # the weights are in single precision
    loss(least_squares(loss, np.concatenate(start), slopes, max_nfev=STEPS, ftol=1e-4).x)
    return laws


def starting_laws() -> Any:
    laws = np.zeros(1, LAWS)
    for name, design in DESIGNS.items():
        laws[name]["output_bias"][0, : len(design.start)] = design.start
    return laws


def held_out(name: str, runs: pd.DataFrame, others: Any) -> Iterator[tuple[pd.DataFrame, Any]]:
    """Each fold's runs, and the laws that were fitted without them."""
    for fitted, held in GroupKFold(5, shuffle=True, random_state=0).split(runs, groups=runs.group):
        yield runs.iloc[held], fit_law(name, runs.iloc[fitted], others)


def rms(errors: Any) -> float:
    return float(np.sqrt(np.nanmean(np.square(errors))))


def spin_scores(runs: pd.DataFrame, laws: Any, *, own_masses: bool) -> pd.DataFrame:
    parts, _ = resolver(runs, own_masses=own_masses)(laws)
    ours, true = spin_sizes(runs, parts)
    impactor = runs.m_target * runs.mass_ratio
    hit_and_run = (abs(runs.m_largest - runs.m_target) < 0.1 * impactor) & (
        runs.m_second > 0.1 * impactor
    )
    return pd.DataFrame(
        {
            "largest": (ours - true)[:, 0],
            "unchanged": runs.spin_target - true[:, 0],
            "runner": np.where((parts[:, 1, MASS] > 0) & hit_and_run, (ours - true)[:, 1], np.nan),
            "factor": np.where(hit_and_run, ours[:, 0] / true[:, 0], np.nan),
            "slow": runs.spin_target < 0.02,
        }
    )[runs.m_largest > 0.2 * (runs.m_target + impactor)]


def report_spins(scores: pd.DataFrame) -> None:
    errors = ", ".join(
        f"{name} {rms(scores[name]):.3f}" for name in ("largest", "unchanged", "runner")
    )
    print(f"  {len(scores)} runs; RMS: {errors}")
    for name, rows in ("hit-and-runs", scores), ("on slow targets", scores[scores.slow]):
        factor = rows.factor.dropna()
        within = np.mean(abs(np.log(factor)) < np.log(1.5))
        print(
            f"  {len(factor)} {name}: median ratio {factor.median():.2f}, {within:.0%} within 1.5"
        )


def runner_scores(runs: pd.DataFrame, laws: Any, *, own_masses: bool) -> pd.DataFrame:
    errors = runner_errors(runs)(resolver(runs, own_masses=own_masses)(laws)[0])
    columns = pd.Index(["speed", "degrees", "momentum"])
    return pd.DataFrame(errors * [1, 180 / np.pi, 1], runs.index, columns).assign(
        source=runs.source, intact=runs.m_second > 0.5 * runs.m_target * runs.mass_ratio
    )


def report_runners(scores: pd.DataFrame) -> None:
    for source, rows in scores.dropna(subset="speed").groupby("source"):
        errors = ", ".join(f"{name} {rms(rows[name]):.3f}" for name in scores.columns[:3])
        print(f"  {len(rows)} runs of {source}; RMS: {errors}")
        intact = rows.speed[rows.intact]
        print(
            f"    speed: median {abs(rows.speed).median():.3f}; {rms(intact):.3f} for the "
            f"{len(intact)} runners that keep half their mass"
        )


def debris_scores(runs: pd.DataFrame, laws: Any, *, own_masses: bool) -> pd.DataFrame:
    """The summary of each run's fragments, beside the run's own under names that end in _sph."""
    rows = {}
    fragments = np.empty((FRAGMENTS, FIELDS))
    each = runs.index, observed.escape_speed(runs), *resolver(runs, own_masses=own_masses)(laws)
    for index, escape, parts, results in zip(*each, strict=True):
        given = pointer(laws, "collml_laws"), *map(pointer, (_settings(), parts, results))
        if lib.collml_train_fragment(*given, FRAGMENTS, pointer(fragments)) < FRAGMENTS:
            continue
        share = fragments[:, MASS] / fragments[:, MASS].sum()
        drift = np.average(parts[:, VEL : VEL + 3], axis=0, weights=parts[:, MASS])
        velocity = (fragments[:, VEL : VEL + 3] - drift) / escape
        speed = np.linalg.norm(velocity, axis=1)
        apart = np.linalg.norm((fragments[:, None] - parts[:2])[..., POS : POS + 3], axis=2)
        final = np.sqrt((speed**2 - 2 * (parts[:2, MASS] / apart).sum(axis=1) / escape**2).clip(0))
        quantiles = np.quantile(final, [0.1, 0.5, 0.9], weights=share, method="inverted_cdf")
        rows[index] = dict(zip(("speed_p10", "speed_p50", "speed_p90"), quantiles, strict=True)) | {
            "dispersion": np.sqrt(share @ ((velocity - share @ velocity) ** 2).sum(axis=1)),
            "beaming": np.linalg.norm(share @ (velocity / speed[:, None])),
            "out_of_plane": share @ velocity[:, 2] ** 2 / (share @ speed**2),
            "piece1": share.max(),
        }
    return pd.DataFrame(rows).T.join(runs.add_suffix("_sph")).join(runs.angle_deg)


def report_debris(scores: pd.DataFrame) -> None:
    print(f"  {len(scores)} runs; median errors:", end="")
    for name in "speed_p10", "speed_p50", "speed_p90", "dispersion":
        print(f" {name} {abs(scores[name] / scores[f'{name}_sph'] - 1).median():.1%},", end="")
    names = "beaming", "out_of_plane", "piece1"
    print(",".join(f" {n} {abs(scores[n] - scores[f'{n}_sph']).median():.3f}" for n in names))


def draw_debris(scores: pd.DataFrame, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.2), layout="constrained")
    titles = {
        "speed_p50": "median speed, in escape speeds",
        "dispersion": "dispersion, in escape speeds",
        "beaming": "beaming",
    }
    for axes, (name, title) in zip(figure.subplots(1, 3), titles.items(), strict=True):
        for angle, rows in scores.groupby("angle_deg"):
            axes.scatter(rows[f"{name}_sph"], rows[name], 14, alpha=0.7, label=f"{angle:.0f}°")
        axes.axline((0, 0), slope=1, color="0.5", linewidth=0.8)
        axes.set(title=title, xlabel="SPH", ylabel="collml, held out")
    figure.axes[0].legend(title="impact angle", frameon=False)
    figure.savefig(path, dpi=100)


def contact_distances(constants: Floats, pairs: pd.DataFrame) -> Floats:
    total = np.zeros(len(pairs))
    for mass, name in (pairs.m_target, "target"), (pairs.m_target * pairs.mass_ratio, "impactor"):
        bodies = np.column_stack([mass, pairs[f"core_{name}"], pairs[f"water_{name}"]])
        radii, trial = np.empty(len(pairs)), pointer(constants, "collml_radius_constants")
        lib.collml_train_radii(trial, len(pairs), pointer(bodies), pointer(radii))
        total += radii
    return total


def fit_radii(pairs: pd.DataFrame) -> Floats:
    """Each dry table counts alike. The bodies of burger2020, the only wet ones, are larger than the
    others, so they give just water's volume, after a factor for each octave of mass."""
    dry, wet = pairs[pairs.source != "burger2020"], pairs[pairs.source == "burger2020"]
    weight = dry.groupby("source").source.transform("size").to_numpy() ** -0.5
    constants = least_squares(
        lambda trial: weight * np.log(contact_distances(trial, dry) / dry.contact),
        [2, 0.7, 6, 0.3, 0.25],
        bounds=(0, np.inf),
    ).x

    def wet_errors(water: Floats) -> Floats:
        constants[WATER_VOLUME] = water[0]
        errors = np.log(contact_distances(constants, wet) / wet.contact)
        return np.asarray(errors - errors.groupby(np.log2(wet.m_target).round()).transform("mean"))

    wet_errors(least_squares(wet_errors, [6]).x)
    return np.asarray(constants)


def report_radii(pairs: pd.DataFrame) -> None:
    errors = pd.Series(np.nan, pairs.index)
    series = pairs.run.fillna(pairs.index.to_series().astype(str))
    for fitted, held in GroupKFold(5, shuffle=True, random_state=0).split(pairs, groups=series):
        rows = pairs.iloc[held]
        errors.iloc[held] = (
            contact_distances(fit_radii(pairs.iloc[fitted]), rows) / rows.contact - 1
        )
    for source, rows in errors.groupby(pairs.source):
        print(f"radius, {source}: mean error {rows.mean():.1%}, RMS {rms(rows):.1%}")


def braced(values: Any) -> str:
    if np.ndim(values) == 0 and values.dtype.names is None:
        return f"{values:#.6g}F" if values.dtype == np.float32 else f"{values:#.6g}"
    return "{" + (", " if np.ndim(values) == 1 else ",\n").join(map(braced, values)) + "}"


def write_source(radius: Floats, laws: Any, path: Path) -> None:
    path.write_text(
        "/* Generated by scripts/fit_exits.py. Do not edit. */\n"
        '#include "physics/exits.h"\n#include "physics/radius.h"\n\n// clang-format off\n'
        f"const collml_radius_constants collml_fitted_radius = {braced(radius)};\n\n"
        f"const collml_laws collml_fitted_laws =\n{braced(laws[0])};\n"
    )


TABLES = {"spin": observed.spins, "debris": observed.debris, "runner": observed.runners}
SCORES = {"spin": spin_scores, "debris": debris_scores, "runner": runner_scores}
REPORTS = {"spin": report_spins, "debris": report_debris, "runner": report_runners}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-scores", action="store_true", help="fit and write only")
    scored = not parser.parse_args().no_scores
    laws = starting_laws()
    for name, table in TABLES.items():  # a runner's orbit depends on the other two
        runs = table()
        folds = list(held_out(name, runs, laws)) if scored else []
        for own_masses in (True, False) if scored else ():
            print(f"{name}, with the masses of the {'runs' if own_masses else 'default model'}")
            scores = pd.concat(SCORES[name](*fold, own_masses=own_masses) for fold in folds)
            REPORTS[name](scores)
            if name == "debris" and not own_masses:
                draw_debris(scores, ROOT / "docs/debris.png")
        laws = fit_law(name, runs, laws)
    pairs = observed.radii()
    if scored:
        report_radii(pairs)
    write_source(fit_radii(pairs), laws, ROOT / "csrc/physics/fitted.c")


if __name__ == "__main__":
    main()
