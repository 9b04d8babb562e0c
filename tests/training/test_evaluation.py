import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from arithjax import sato_tate_traces, twist_field
from arithjax.models.affine_field import as_array
from arithjax.models.cnn import ConvNet
from arithjax.training.classification import BinaryClassification, Classification
from arithjax.training.evaluation import make_predictor, make_saliency, predict
from arithjax.training.pace import Pace
from arithjax.training.step import initial_state
from arithjax.training.task import Task
from tests.training.toy import TASK, TEST


@pytest.mark.parametrize("batch_size", [5, 37, 64])
def test_every_row_is_predicted_once_whatever_the_batch(batch_size):
    variables = initial_state(TASK, TEST, 0).variables
    expected = jax.jit(TASK.outputs)(variables, as_array(TASK.make_inputs(TEST.rows)))
    np.testing.assert_allclose(predict(TASK, variables, TEST.rows, batch_size), expected, atol=1e-6)


@pytest.mark.parametrize("activity", ["predicting", "saliency"])
def test_the_host_neither_waits_nor_copies_batch_by_batch(monkeypatch, activity):
    variables = initial_state(TASK, TEST, 0).variables
    if activity == "predicting":
        evaluate = make_predictor(TASK, TEST.rows, 2)
    else:
        evaluate = make_saliency(TASK, TEST.rows, 2, np.ones((len(TEST.rows), 1), bool))
    first, exchanges = evaluate(variables), []

    def count(owner, name):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a: exchanges.append(name) or function(*a))

    for owner, name in [(jax, "device_put"), (jax, "block_until_ready"), (np, "asarray")]:
        count(owner, name)
    monkeypatch.setattr(Pace, "burst_length", lambda _: 1000)
    with jax.transfer_guard_host_to_device("disallow"):
        second = evaluate(variables)
    monkeypatch.undo()
    assert exchanges.count("device_put") == exchanges.count("block_until_ready") == 1
    assert exchanges.count("asarray") < 19 / 2  # There are 19 batches.
    np.testing.assert_array_equal(second, first)


@pytest.mark.parametrize("outputs", [1, 3])
def test_saliency_matches_finite_differences(outputs):
    traces = sato_tate_traces(jax.random.key(0), 5, 8)
    # A little noise keeps the pixels off the ties of the pooling, where there is no derivative.
    noise = np.random.default_rng(0).normal(0, 0.01, (8, 8, 2)).astype(np.float32)
    model = ConvNet(outputs, (8, 8))
    task = Task(model, lambda rows: twist_field(rows, 8) + noise, None, None)
    inputs = task.make_inputs(traces)
    variables = jax.jit(lambda: model.init(jax.random.key(1), inputs, train=False))()
    subsets = np.array([[1, 1], [1, 0], [1, 0], [1, 1], [1, 0]], bool)
    found = make_saliency(task, traces, 2, subsets)(variables)

    with jax.enable_x64():
        plain = ConvNet(outputs, (8, 8), dtype=jnp.float64, tuned=False)

        @jax.jit
        def logit(x):  # The last layer again, because the model's own rounds to float32.
            _, state = plain.apply(variables, x, train=False, capture_intermediates=True)
            hidden = jax.nn.relu(state["intermediates"]["norm"]["__call__"][0])
            return (
                hidden @ variables["params"]["logits"]["kernel"]
                + variables["params"]["logits"]["bias"]
            ).max(-1)

        nudges = 1e-7 * np.eye(128).reshape(128, 8, 8, 2)
        slopes = (
            np.array([logit(x + nudges) - logit(x - nudges) for x in np.float64(inputs)]) / 2e-7
        )
    expected = [abs(slopes[subset]).mean(0).reshape(8, 8, 2) for subset in subsets.T]
    np.testing.assert_allclose(found, expected, atol=1e-3 * np.max(expected))


def test_the_loss_weights_curves_as_pytorch_does():
    logits, labels = np.array([[2.0], [-1.0], [0.5], [-80.0]], np.float32), np.array([1, 1, 0, 1])
    chance = 1 / (1 + np.exp(-logits[:, 0].astype(float)))
    expected = -3 * labels * np.log(chance) - (1 - labels) * np.log(1 - chance)
    np.testing.assert_allclose(BinaryClassification(3).losses(logits, labels), expected, rtol=1e-6)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=12, max_size=12))
def test_metrics_are_scikit_learns(pairs):
    labels, guesses = np.array(pairs).T
    several, binary = Classification(), BinaryClassification()
    assert several.metrics(several.tally(np.eye(3)[guesses], labels)) == pytest.approx(
        {"accuracy": (labels == guesses).mean(), "mcc": metrics.matthews_corrcoef(labels, guesses)}
    )
    labels, guesses = labels // 2, guesses // 2
    scores = metrics.precision_recall_fscore_support(
        labels, guesses, average="binary", zero_division=0
    )
    assert binary.metrics(binary.tally(guesses[:, None] - 0.5, labels)) == pytest.approx(
        dict(zip(("precision", "recall", "f1"), scores, strict=False))
    )
