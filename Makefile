PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/installed

.PHONY: run test lint bench screenshots

run: $(READY)
	exec $(BIN)/python manage.py serve --port $(PORT)

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint --check --quiet config talkshow inventory campus
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

bench: $(READY) .bench/installed
	$(BIN)/python -m tests.benchmarks

screenshots: $(READY)
	$(BIN)/python -m tests.browser.screenshots

$(READY): requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Lineup needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.bench/installed: tests/benchmarks/peers.txt
	$(PYTHON) -m venv .bench
	.bench/bin/pip install --quiet -r $<
	touch $@
