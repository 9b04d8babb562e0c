"""What Slurm and Open MPI say about the tasks on this node, and their GPUs."""

import os
import re
from typing import NamedTuple


class Place(NamedTuple):
    """This task is number ``task`` of the node's ``tasks``."""

    task: int
    tasks: int


def place_on_node() -> Place | None:
    """None for a process that neither mpirun nor srun started, such as a batch script's own."""
    variables = os.environ
    if "OMPI_COMM_WORLD_LOCAL_SIZE" in variables:
        return Place(*(int(variables[f"OMPI_COMM_WORLD_LOCAL_{x}"]) for x in ("RANK", "SIZE")))
    if "SLURM_STEP_NODELIST" not in variables or "SLURM_LOCALID" not in variables:
        return None
    # As in 4(x2),3: four tasks on each of two nodes, and three on the last.
    listed = variables.get("SLURM_STEP_TASKS_PER_NODE") or variables.get("SLURM_TASKS_PER_NODE", "")
    runs = re.findall(r"(\d+)(?:\(x(\d+)\))?", listed)
    counts = [int(tasks) for tasks, nodes in runs for _ in range(int(nodes or 1))]
    node = int(variables.get("SLURM_NODEID", 0))
    return Place(int(variables["SLURM_LOCALID"]), counts[node]) if node < len(counts) else None


def own_gpus() -> list[int] | None:
    """This task's share of the GPUs that it sees, as JAX's ``local_device_ids``.

    JAX by itself takes the one GPU with the task's number. That leaves the others idle, and finds
    none where Slurm shows each task only its own. An empty list means all. None lets JAX choose.
    """
    variables, place = os.environ, place_on_node()
    if not place or variables.get("JAX_LOCAL_DEVICE_IDS"):
        return None
    on_node = int(variables.get("SLURM_GPUS_ON_NODE", 0))
    listed = variables.get("CUDA_VISIBLE_DEVICES") or variables.get("ROCR_VISIBLE_DEVICES")
    visible = len(listed.split(",")) if listed else on_node
    if place.tasks == 1:
        return list(range(visible))
    if not visible:
        return None
    per_task = variables.get("SLURM_GPUS_PER_TASK", "").rpartition(":")[2]  # As in 2 or a100:2.
    are_its_own = visible < max(on_node, place.tasks) or str(visible) == per_task
    share = visible // place.tasks
    return list(
        range(visible) if are_its_own else range(place.task * share, (place.task + 1) * share)
    )
