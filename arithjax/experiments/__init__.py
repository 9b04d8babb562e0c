"""From a config to data, a model and a task, through training, to results and a report."""
