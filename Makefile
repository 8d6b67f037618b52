PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: example test lint prove-0ad fuzz benchmarks pictures

example: $(READY)
	$(BIN)/maptools convert examples/two-bridges.png --mirror --name "Two Bridges" -o out/two-bridges.json

test: $(READY)
	$(BIN)/pytest -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

prove-0ad: $(READY)
	$(BIN)/pytest tests/engines/prove_0ad.py

fuzz: $(READY)
	$(BIN)/python -m tests.fuzz 180

benchmarks: $(READY)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[benchmarks]"
	$(BIN)/python -m compileall -q maptools
	$(BIN)/python -m benchmarks

pictures: $(READY)
	$(BIN)/python -m docs.pictures

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	$(BIN)/python -m compileall -q maptools
	touch $@
