PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/.installed
PYTEST := -m pytest --numprocesses auto --dist worksteal $(ARGS)
SQL_TESTS := $(wildcard integration_tests/test_*.py)
TESTS ?= $(SQL_TESTS)
# Each of these has its own environment or binary, which its script installs.
OTHER_TARGETS := test-bigquery test-dbt2 test-ducklake test-snowflake test-spark
export DO_NOT_TRACK := 1

.PHONY: demo docs test test-postgres test-trino $(OTHER_TARGETS) test-versions lint bench lock

demo: $(READY)
	$(BIN)/python demo/play.py

docs: demo
	$(BIN)/dbt docs generate
	$(BIN)/dbt docs serve --host 127.0.0.1

test: $(READY)
	$(BIN)/python $(PYTEST)

test-postgres test-trino: test-%: $(READY)
	integration_tests/engines/$*.sh $(BIN)/python $(PYTEST) $(TESTS)

$(OTHER_TARGETS): test-%: $(READY)
	HINDSIGHT_LONG_RUN=1 integration_tests/engines/$*.sh python -m pytest $(TESTS) $(ARGS)

conformance-%: $(READY)
	integration_tests/engines/$*.sh python -m pytest $(SQL_TESTS) -m conformance $(ARGS)

# The part of the conformance tests that takes about three minutes on the slowest target.
smoke-%: $(READY)
	integration_tests/engines/$*.sh python -m pytest $(SQL_TESTS) -m smoke $(ARGS)

# Each pair is a dbt-core and a DuckDB. The locked environment has the newest of both.
# These dbt releases stop at Python 3.13, where the file reader does not run.
test-versions: test-version-1.10-1.5 test-version-1.11-2.0

test-version-%: $(READY)
	$(BIN)/uv venv --quiet --allow-existing --python 3.13 .venv-$*
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-$* pytest pytest-xdist \
		"dbt-core==$(word 1,$(subst -, ,$*)).*" "duckdb==$(word 2,$(subst -, ,$*)).*" dbt-duckdb
	.venv-$*/bin/python $(PYTEST) $(TESTS) $(addprefix integration_tests/project/test_project_,docs.py install.py)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/sqlfluff lint models analyses snapshots tests
	$(BIN)/python scripts/hide_private_macros.py --check
	$(BIN)/python scripts/list_table_aliases.py --check

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

lock: $(READY)
	$(BIN)/uv pip compile --quiet --universal --upgrade --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements.lock
	for file in integration_tests/engines/requirements/*.in; do \
		$(BIN)/uv pip compile --quiet --universal --upgrade --no-header --no-annotate \
			$$file --output-file $${file%.in}.lock || exit; \
	done

$(BIN)/uv: .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet uv

$(READY): $(BIN)/uv requirements.lock pyproject.toml
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.lock --editable .
	touch $@
