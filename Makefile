PYTHON ?= python3
REPO ?= .
BIN := .venv/bin

.PHONY: install run lint quick test

install: .venv/.train-installed

run: .venv/.installed
	@$(BIN)/patchexplainer describe --repo "$(REPO)"

lint: .venv/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

quick: .venv/.dev-installed tests/node_modules
	$(BIN)/pytest

test: lint tests/node_modules
	$(BIN)/pytest tests

.venv/.installed: pyproject.toml requirements.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable .
	touch $@

.venv/.train-installed: .venv/.installed
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[train]'
	touch $@

.venv/.dev-installed: .venv/.installed
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[dev]'
	touch $@

# GitHub's published API descriptions, which the tests hold the App to.
tests/node_modules: tests/package.json
	npm install --prefix tests --no-package-lock --no-audit --no-fund
	touch $@
