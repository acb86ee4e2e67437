"""Chooses the settings of low-rank completion, and sets the tuner beside SciPy's differential evolution.

python benchmarks/repair_tuning.py DATA [PART...]

Only training dancers are used: the free dances that the prior was not fitted on, and some basic routines.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from parts import command_line
from repair_trials import damage, errors, interpolation
from scipy.optimize import differential_evolution, rosen

from vr_bridge.edit.lowrank import LowRank
from vr_bridge.edit.repair import Method, repair
from vr_bridge.train.datasets import takes
from vr_bridge.train.repair.corpus import held_out
from vr_bridge.train.repair.mix import learn_mix
from vr_bridge.tune import Real, tune

BUDGET = 80
SPACE = {
    "width": Real(0.2, 8, log=True),
    "softness": Real(0.02, 2, log=True),
    "p": Real(0.02, 1, log=True),
    "floor": Real(1e-3, 1, log=True),
    "context": Real(0.02, 2, log=True),
    "smoothness": Real(10, 2e4, log=True),
    "rigidity": Real(10, 3000, log=True),
}
FUNCTIONS = {
    "ellipsoid": lambda x: ((x - 0.7) ** 2 * np.arange(1, 7) ** 2).sum(),
    "Rosenbrock": rosen,
    "Rastrigin": lambda x: ((x - 0.5) ** 2 + 10 - 10 * np.cos(2 * np.pi * (x - 0.5))).sum(),
}


def scipy_search(cost, space, budget, seed):
    """Its least cost in `budget` calls. The population is the smallest that it allows for, which suits it best here."""
    costs = []

    def judge(genes):
        if len(costs) < budget:
            costs.append(
                cost({name: kind.value(gene) for (name, kind), gene in zip(space.items(), genes, strict=True)})
            )
            return costs[-1]
        return np.inf

    size = 1 if budget < 100 else 2
    differential_evolution(
        judge, [(0, 1)] * len(space), maxiter=budget // (size * len(space)), popsize=size, tol=0, polish=False, rng=seed
    )
    return min(costs)


def objective(trials, prior):
    """The mean, over the groups of damaged takes, of the error as a share of interpolation's."""

    def error(group, mend):
        return np.concatenate([errors(take, damaged, mend(damaged)) for take, damaged in group]).mean()

    plain = [error(group, interpolation) for group, _ in trials]

    def cost(settings):
        method = Method(prior, replace(LowRank(), **settings))
        found = [error(group, lambda damaged: repair(damaged, method=method).positions) for group, _ in trials]
        return np.average(np.divide(found, plain), weights=[weight for _, weight in trials])

    return cost


def main(data: Path, only: list[str]) -> None:
    if "functions" in only:
        space = {name: Real(-3, 3) for name in "abcdef"}
        for name, function in FUNCTIONS.items():
            for budget in (80, 600):

                def cost(chosen, function=function):
                    return function(np.array([*chosen.values()]))

                ours, theirs = np.median(
                    [(tune(cost, space, budget, s).cost, scipy_search(cost, space, budget, s)) for s in range(21)], 0
                )
                print(f"{name}, {budget} calls, median of 21 seeds: tuner {ours:.3g}, SciPy {theirs:.3g}", flush=True)

    dances = dict(takes(data, "aistpp/train"))
    free = [take for name, take in dances.items() if held_out(name)]
    basic = [take for name, take in dances.items() if "_sBM_" in name][::100]
    if "mix" in only:
        print("mix", np.round(learn_mix(free), 2), flush=True)
    groups = (
        ([take[60:600] for take in free], "limb", 0.6),
        (basic, "limb", 0.3),
        ([take[200:350] for take in free[:2]], "scattered", 0.1),
    )
    trials = [
        ([(take, damage(take, loss, n)) for n, take in enumerate(group)], weight) for group, loss, weight in groups
    ]
    for name, prior, space in (("low-rank", False, SPACE), ("both", True, SPACE | {"anchor": Real(0.01, 3, log=True)})):
        if name in only:
            found = tune(objective(trials, prior), space, BUDGET)
            print(
                f"{name}: {found.cost:.3f} with",
                {key: float(f"{value:.2g}") for key, value in found.best.items()},
                flush=True,
            )
    if "scipy" in only:
        cost = objective(trials, False)
        print(f"low-rank: {cost({}):.3f} untuned, {scipy_search(cost, SPACE, BUDGET, 0):.3f} by SciPy")


if __name__ == "__main__":
    given = command_line(__doc__, ["functions", "mix", "low-rank", "both", "scipy"])
    main(given.data, given.parts)
