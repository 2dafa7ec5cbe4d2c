PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt
PYTEST := $(BIN)/pytest -n 2 --dist loadfile

.PHONY: setup demo test test-operations test-warehouses lint generated bench pins

setup: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/uv || ($(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv)
	$(INSTALL) --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(INSTALL) --editable '.[dev]'
	touch $@

demo: setup
	$(BIN)/airdata demo

test: .venv/.dev
	$(PYTEST) -m 'not warehouses and not operations'

# Starts PostgreSQL and Redis, which must be installed, and the stand-ins for S3, Redshift and Snowflake.
test-warehouses: .venv/.dev
	$(PYTEST) -m warehouses

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	home=$$(mktemp -d) && mkdir $$home/build && AIRDATA_HOME=$$home $(BIN)/sqlfluff lint dbt_transform/models; \
		status=$$?; rm -r $$home; exit $$status

# Files that follow from the table declarations.
generated: setup
	$(BIN)/python -m airdata_platform.sources.dbt_sources
	$(BIN)/python -m airdata_platform.answers.dictionary > docs/dictionary.md

pins:
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml

test-operations: .venv/.dev
	$(PYTEST) -m operations

bench: .venv/.dev
	$(BIN)/python -m benchmarks.run $(CASES)
