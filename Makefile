PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: example test lint

example: $(READY)
	$(BIN)/maptools convert examples/two-bridges.png --mirror --name "Two Bridges" -o out/two-bridges.json

test: $(READY)
	$(BIN)/pytest -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	$(BIN)/python -m compileall -q maptools
	touch $@
