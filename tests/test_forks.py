PROGRAM = """import multiprocessing, sys
import jax, numpy as np
import arithjax
from arithjax import frobenius_traces, identify_traces, twist_field, twist_image

def attempt(call):
    try:
        return str(eval(call))
    except RuntimeError as error:
        return str(error)

traces = frobenius_traces([[0, -1, 1, 0, 0]], 30)
many = [[0, 0, 1, -1, a6] for a6 in range(5000)]
jax.numpy.ones(3).block_until_ready()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(*pool.map_async(attempt, sys.argv[1:]).get(100), sep="\\n")
"""
NEED_JAX = [
    "frobenius_traces(many, 500)",
    "identify_traces(traces)",
    "twist_field(traces, 30)",
    "twist_image(traces[0], 30)",
    "arithjax.train_and_evaluate({}, 'unused')",
]


def test_a_forked_worker_answers_or_says_why_it_cannot(python):
    process = python("-c", PROGRAM, "frobenius_traces(many[:1], 3)", *NEED_JAX)
    output, messages = process.communicate()
    assert process.returncode == 0, messages
    answer, *refusals = output.splitlines()
    assert answer == "[[-2 -3 -2]]"
    assert ['get_context("spawn")' in line for line in refusals] == [True] * len(NEED_JAX)
