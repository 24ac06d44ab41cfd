# Needs only Python 3.15 or later. Pass options to the server as: make run ARGS="--host 0.0.0.0"
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test browsers lint bench pins

run: .venv/run.installed
	$(BIN)/slopewise serve $(ARGS)

test: lint
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/pytest $(ARGS)

# The main journeys in WebKit and Firefox, on Debian.
browsers: .venv/dev.installed
	.ci/browsers $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Every benchmark that can be run as a program, or only some: make bench ONLY="load kill"
ONLY ?= $(basename $(notdir $(shell grep -l '^if __name__' benchmarks/*.py)))
bench: .venv/dev.installed
	$(INSTALL) --constraint constraints.txt --group bench
	status=0; for name in $(ONLY); do $(BIN)/python -m benchmarks.$$name || status=1; done; exit $$status

# Pin what pyproject.toml asks for, for every platform. ARGS=--upgrade moves to the newest versions.
pins: | $(BIN)/python
	$(INSTALL) uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.15 --no-header --no-annotate \
		--all-extras --group dev --group bench --output-file constraints.txt $(ARGS) pyproject.toml

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("Slopewise needs Python 3.15 or later: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/run.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --editable .
	touch $@

.venv/dev.installed: .venv/run.installed
	$(INSTALL) 'pip>=25.1'
	$(INSTALL) --constraint constraints.txt --editable '.[postgresql]' --group dev
	touch $@
