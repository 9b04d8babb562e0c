import json

# Each host has other values, and a folder for compiled programs that the other does not see.
PROGRAM = """import json, re, sys
import jax, numpy as np
from arithjax.errors import InputError
from arithjax.runs.compiled_programs import keep_programs_for_all_hosts
from arithjax.training.devices import replicate
from arithjax.training.hosts import from_first_host, join_hosts, processes_on_this_machine

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024

host, found = int(sys.argv[2]), {}
join_hosts(sys.argv[1], 2, host)
found["tasks"] = processes_on_this_machine()
for folder in (sys.argv[3], f"{sys.argv[3]}/{host}"):
    jax.config.update("jax_compilation_cache_dir", folder)
    keep_programs_for_all_hosts()
    found.setdefault("keeps", []).append(jax.config.jax_enable_compilation_cache)

own = [np.float64(0.1 + 1e-16 * host), np.array([-0.0, host]), np.array([host == 0])]
found["small"] = repr([x.tolist() for x in from_first_host(own)])
try:
    from_first_host(np.zeros(3 + host))
except InputError as error:
    found["refusal"] = str(error)

replicate(np.full(2**21, host, np.int32))  # This compiles the exchange.
large = np.full(2**25, host + 1, np.int32)
open("/proc/self/clear_refs", "w").write("5")  # Linux forgets the peak so far.
start = peak()
found["large"] = np.unique(np.asarray(replicate(large))[::1000]).tolist()
found["copies"] = (peak() - start) / large.nbytes
print(json.dumps(found))
"""


def test_each_host_gets_the_first_ones_arrays_and_never_everyones(python, tmp_path, free_address):
    address = free_address()
    hosts = [python("-c", PROGRAM, address, i, tmp_path, JAX_PLATFORMS="cpu") for i in (0, 1)]
    for output, messages in [host.communicate(timeout=200) for host in hosts]:
        assert "{" in output, messages
        found = json.loads(output.splitlines()[-1])
        assert found["small"] == "[0.1, [-0.0, 0.0], [True]]" and found["large"] == [1]
        assert "different sizes" in found["refusal"]
        assert found["copies"] < 3  # The first host's array, and the device's copy of it.
        assert (found["tasks"], found["keeps"]) == (2, [True, False])
