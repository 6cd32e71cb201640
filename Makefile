PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint install-check bench generated lock

demo: .venv/installed
	$(BIN)/scheffe sample --spec configs/geyser.yaml --name two-humps -n 1000 \
		| $(BIN)/scheffe tournament --spec configs/geyser.yaml

test: .venv/dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install-check: .venv/installed
	PYTHON=$(abspath $(BIN))/python sh .ci/install-check

# About two hours. SECTIONS="peers audit" measures only those.
bench: .venv/dev
	$(PIP) "pip>=25.1"
	$(PIP) --constraint requirements.lock --group peers
	$(BIN)/python -m benchmarks $(SECTIONS)

generated: .venv/installed
	$(BIN)/python -m scheffe_cli.io.spec.schema > docs/spec.schema.json
	$(BIN)/scheffe sample --spec configs/latency.yaml -n 5000 | $(BIN)/scheffe fit --plot docs/fit.png
	$(BIN)/python tests/examples.py

lock: .venv/installed
	$(PIP) uv
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --group dev --output-file requirements.lock

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(PIP) --constraint requirements.lock --editable .
	$(BIN)/python -m compileall -q scheffe_cli
	touch $@

.venv/dev: .venv/installed
	$(PIP) --requirement requirements.lock
	touch $@
