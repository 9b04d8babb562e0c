"""What a network must beat: a constant, a linear model and boosted trees, from scikit-learn."""

from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from arithjax.training.task import Examples

# Below these sizes there is too little to hold some out, so the trees do not stop early.
_LEAST_EXAMPLES, _LEAST_OF_A_CLASS = 10_000, 10
_LEAST_FOR_THREADS = 100_000


def log_probabilities(
    train: Examples,
    rows: np.ndarray,
    classes: int,
    seed: int,
    weights: dict[int, int] | None = None,
) -> dict[str, np.ndarray]:
    """Each baseline's, as (rows, classes). ``weights`` are those of the classes in the loss."""
    from sklearn import dummy, ensemble, linear_model, pipeline, preprocessing  # Slow to import.

    present, counts = np.unique(train.labels, return_counts=True)
    classifiers = {
        "majority_class": dummy.DummyClassifier(),
        "linear_model": pipeline.make_pipeline(
            preprocessing.StandardScaler(),
            linear_model.LogisticRegression(class_weight=weights, max_iter=1000),
        ),
        "boosted_trees": ensemble.HistGradientBoostingClassifier(
            class_weight=weights,
            l2_regularization=0 if classes == 2 else 1,  # Without it a rare class diverges.
            early_stopping=bool(
                counts.sum() > _LEAST_EXAMPLES and counts.min() >= _LEAST_OF_A_CLASS
            ),
            random_state=seed,
        ),
    }
    found = {}
    for name, classifier in classifiers.items():
        probabilities = np.zeros((len(rows), classes))
        probabilities[:, present] = _fitted(classifier, train).predict_proba(rows)
        found[name] = np.log(np.maximum(probabilities, np.finfo(float).tiny))
    return found


def real_predictions(train: Examples, rows: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    """Each baseline's, as (rows,)."""
    from sklearn import dummy, ensemble, linear_model, pipeline, preprocessing

    regressors = {
        "constant": dummy.DummyRegressor(),
        "linear_model": pipeline.make_pipeline(
            preprocessing.StandardScaler(), linear_model.Ridge()
        ),
        "boosted_trees": ensemble.HistGradientBoostingRegressor(random_state=seed),
    }
    return {name: _fitted(regressor, train).predict(rows) for name, regressor in regressors.items()}


def _fitted(estimator: Any, train: Examples) -> Any:
    """On little data more threads gain nothing, and on a shared machine they stall."""
    with threadpool_limits(1 if len(train.labels) < _LEAST_FOR_THREADS else None):
        return estimator.fit(*train)
