"""Times `valencia2019` beside XGBoost and scikit-learn serving the same ensemble. One thread."""

import collml
import numpy as np
from collml.bundle import Bundle
from collml.runtime.arrays import Floats
from collml.runtime.library import builtin
from collml.tables.public import public_runs
from collml.tables.schema import impacts_of
from collml.training.members.forest import forest_margins
from collml.training.paper.ensemble import Ensemble
from collml.training.paper.process import ExactProcess, coordinates_of
from harness import in_turn, timed
from threadpoolctl import threadpool_limits


def main() -> None:
    runs = public_runs("valencia2019")
    impacts = np.random.default_rng().permutation(impacts_of(runs))
    model = Ensemble.from_parameters(Bundle.builtin("valencia2019").parameters)
    exact = ExactProcess.fit(impacts_of(runs), runs.xi.to_numpy(), 0, quick=False)

    def serve(rows: Floats) -> Floats:
        features = model.inputs.features(rows)
        forests = np.sum([forest_margins(forest, features) for forest in model.forests], axis=0)
        return np.asarray((forests + exact.predict(coordinates_of(rows))[:, 0]) / 4)

    few = impacts[:50]
    calls = [(*row[:4], "valencia2019") for row in few.tolist()]
    timers = {
        "XGBoost and scikit-learn, one row": timed(lambda: [serve(row[None]) for row in few], 50),
        "collml, one row": timed(lambda: [collml.predict(*row) for row in calls], 50),
        "XGBoost and scikit-learn, the table": timed(lambda: serve(impacts), len(impacts)),
        "collml, the table": timed(lambda: builtin.outcomes(impacts, "valencia2019"), len(impacts)),
    }
    with threadpool_limits(1):
        for name, nanoseconds in in_turn(timers, 11).items():
            print(f"{name}: {nanoseconds / 1000:.1f} microseconds a row")


if __name__ == "__main__":
    main()
