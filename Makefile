PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test lint bench

play: .venv/installed
	@$(BIN)/pursuit play $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(if $(CI),,-m "not slow" -n 2 --dist loadfile) $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict -p pursuit
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/pip install -q -c constraints.txt -r benchmarks/peers.txt
	$(BIN)/python benchmarks/run.py $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q $(PINS) -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q $(PINS) -e '.[dev]'
	@touch $@ .venv/installed
