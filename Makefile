# The first of these that is Python 3.11 or later.
PYTHON ?= $(shell for python in python3 python3.12 python3.11; do \
	$$python -c 'import tomllib' 2>/dev/null && break; done; echo $$python)
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint check-wheel benchmark

run: $(VENV)/installed
	$(BIN)/python launch.py --config=configs/twist2d.py:quick

test: $(VENV)/installed
	$(BIN)/python -m pytest

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

check-wheel: $(VENV)/installed
	.ci/check-wheel $(BIN)/python

benchmark: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable ".[benchmarks]"
	$(BIN)/python -m benchmarks

$(VENV)/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
