PYTHON ?= python3
BIN := .venv/bin
RELEASES ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/maptools/releases
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
LOWEST := .venv/lowest
PIN_LOWEST := import tomllib; project = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
	print("\n".join(project["dependencies"] + project["optional-dependencies"]["geo"]).replace(">=", "=="))
LOWEST_TESTS := tests/repository/test_docs.py tests/commands/test_watch.py tests/studio/test_server.py \
	-k "README or python.md or real-ground or playing.md or formats.md or test_watch or test_server"

.PHONY: example test lint lowest prove-0ad prove-releases fuzz benchmarks pictures

example: .venv/with-maptools
	$(BIN)/maptools convert examples/two-bridges.png -o out/two-bridges.json

test: .venv/with-dev
	$(BIN)/pytest -n auto

lint: .venv/with-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m tests.studio.protocol > maptools/studio/page/protocol.d.ts
	npm run --silent lint

# The README's commands, and a test of each other library's job, with every dependency at its lower bound.
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) -c '$(PIN_LOWEST)' > $(LOWEST)/pins.txt
	$(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --only-binary :all: --no-binary font-roboto \
		--requirement $(LOWEST)/pins.txt --editable . pytest hypothesis httpx
	$(LOWEST)/bin/python -m pytest --noconftest -p tests.conftest $(LOWEST_TESTS)

prove-0ad: .venv/with-dev
	$(BIN)/pytest tests/engines/prove_0ad.py

# Delete $(RELEASES) to fetch the games again.
prove-releases: .venv/with-dev
	test -d "$(RELEASES)/root" || tests/engines/fetch-releases "$(RELEASES)"
	MAPTOOLS_RELEASES="$(RELEASES)" $(BIN)/pytest tests/engines/test_warzone.py tests/engines/prove_0ad.py

fuzz: .venv/with-dev
	$(BIN)/python -m tests.fuzz 180

benchmarks: .venv/with-dev .venv/with-benchmarks
	$(BIN)/python -m compileall -q maptools
	$(BIN)/python -m benchmarks

pictures: .venv/with-dev
	$(BIN)/python -m docs.pictures

.venv/with-maptools: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	$(BIN)/python -m compileall -q maptools
	touch $@

.venv/with-dev .venv/with-benchmarks: .venv/with-%: .venv/with-maptools
	$(INSTALL) ".[$*]"
	touch $@

node_modules/.installed: package.json
	npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	touch $@
