PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/installed
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal
E2E := tests/browser tests/processes
BIOME := npx --yes @biomejs/biome@2.6.12
PACKAGES := config talkshow inventory campus

# Without bytecode, every process that a test starts would compile Django afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test e2e test-postgres coverage lint format bench screenshots

run: .venv/installed-run
	exec $(BIN)/python manage.py serve --port $(PORT)

test: $(READY)
	$(PYTEST) $(E2E:%=--ignore %)

e2e: $(READY)
	$(PYTEST) $(E2E)

# The tests that can differ on PostgreSQL, by a word in their own name or their file's.
ON_POSTGRES := ordering or search or browsing or scale or guards or updating \
	or history or undo or trash or every_write or races or large_import or kill_9 \
	or signups or released or upgrading or postgres

test-postgres: $(READY)
	@test -n "$$DATABASE_URL" || { echo "Set DATABASE_URL to a PostgreSQL server."; exit 1; }
	$(PYTEST) --ignore tests/browser --ignore tests/formats -k "$(ON_POSTGRES)"

coverage: $(READY)
	$(PYTEST) $(E2E:%=--ignore %) --cov

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint --check --quiet $(PACKAGES)
	$(BIOME) lint --error-on-warnings
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

format: $(READY)
	$(BIN)/ruff check --select I --fix --quiet .
	$(BIN)/ruff format .
	$(BIN)/djlint --reformat --warn --quiet $(PACKAGES)

bench: $(READY) .bench/installed
	$(BIN)/python -m tests.benchmarks $(PARTS)

screenshots: $(READY)
	$(BIN)/python -m tests.browser.screenshots

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Lineup needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed-run: requirements-run.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r $<
	touch $@

$(READY): requirements.txt requirements-run.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r $<
	touch $@

.bench/installed: tests/benchmarks/peers.txt
	$(PYTHON) -m venv .bench
	.bench/bin/pip install --quiet -r $<
	touch $@
