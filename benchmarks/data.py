"""The time and the memory that twist2d's full data set takes at N = 300, imports included."""

import json
import resource
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    from arithjax.configs import twist2d
    from arithjax.experiments.curve_data import discrimination_examples, discrimination_splits

    config = twist2d.get_config(sys.argv[1])
    config.num_primes = 300
    examples = discrimination_examples(config, discrimination_splits(config))
    rows = [split.rows for split in examples.values()]
    unit = 1 if sys.platform == "darwin" else 1024
    found = {
        "seconds": time.perf_counter() - start,
        "examples": sum(map(len, rows)),
        "bytes": sum(part.nbytes for part in rows),
        "peak_bytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit,
    }
    print(json.dumps(found))
