BIN := .venv/bin
# On a Mac, this takes the newest pyproj that has a wheel for it, so `make pins` leaves that one open.
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt \
	--only-binary pyproj
# In an environment of its own, since check-jsonschema and sqlfluff need different versions of click.
TOOL := $(BIN)/uv tool run --quiet --python $(BIN)/python
PYTEST := $(BIN)/pytest --dist loadgroup --no-loadscope-reorder --durations 15

.PHONY: setup demo test test-operations test-warehouses test-real-files test-slow lint generated bench pins

setup: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	@scripts/make-venv
	$(INSTALL) --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(INSTALL) --editable '.[dev]'
	touch $@

demo: setup
	$(BIN)/airdata demo

test: .venv/.dev
	$(PYTEST) -n 2 -m 'not (operations or warehouses or real_files)'

test-operations: .venv/.dev
	$(PYTEST) -n 2 -m operations

# Starts PostgreSQL and Redis, which must be installed, and the stand-ins for S3, Redshift and Snowflake.
test-warehouses: .venv/.dev
	$(PYTEST) -n 2 -m warehouses

test-real-files: .venv/.dev
	$(PYTEST) -n 2 -m 'real_files and not warehouses'

# All three. Many of their tests wait for a daemon or a lock, so three workers are needed to fill two cores.
test-slow: .venv/.dev
	$(PYTEST) -n 3 -m 'operations or warehouses or real_files'

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings --colors=off
	home=$$(mktemp -d) && mkdir $$home/build && AIRDATA_HOME=$$home $(BIN)/sqlfluff lint dbt_transform/models; \
		status=$$?; rm -r $$home; exit $$status
	$(BIN)/cfn-lint deploy/ecs/stack.yaml deploy/ecs/github.yaml
	$(TOOL) check-jsonschema@0.39.0 --builtin-schema vendor.github-workflows .github/workflows/*.yml
	$(TOOL) zizmor@1.32.0 --offline --quiet .github/workflows

# Files that follow from the table declarations.
generated: setup
	$(BIN)/python -m airdata_platform.sources.dbt_sources
	$(BIN)/python -m airdata_platform.answers.dictionary > docs/dictionary.md

pins:
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml
	sed -i.old "s/^pyproj==[0-9.]*$$/& ; sys_platform != 'darwin'/" constraints.txt && rm constraints.txt.old

bench: .venv/.dev
	$(BIN)/python -m benchmarks.run $(CASES)
