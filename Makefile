BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: up test lint stubs compile constraints

up: .venv/.run ## Run a whole arena on this machine. Pass flags as ARGS="--port 9000".
	@exec $(BIN)/cardarena up $(ARGS)

test: lint ## Run every check and every test.
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint
	$(BIN)/python tools/stubs.py --check

stubs: .venv/.dev ## Generate src/cardarena/v1 from proto/.
	$(BIN)/python tools/stubs.py

compile: .venv/.dev ## Compile the rules with mypyc. Run it again after editing them.
	$(BIN)/python tools/compile.py

constraints: ## Pin the newest versions that pyproject.toml allows.
	tools/pin.sh

$(BIN)/python:
	@tools/make_venv.sh

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv, which takes a minute the first time."
	@$(PIP) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing the development tools into .venv."
	@$(PIP) --editable ".[dev]"
	@touch $@ .venv/.run
