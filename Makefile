BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: up check test programs run-tests lint stubs compile bench constraints record-release try-starters try-windows

up: .venv/.run ## Run a whole arena on this machine. Pass flags as ARGS="--port 9000".
	@$(BIN)/python tools/compile_meanwhile.py $$$$ & exec $(BIN)/cardarena up $(ARGS)

check: .venv/.dev ## Run the linters, and the tests that start no service and need only Python.
	@$(MAKE) --no-print-directory --jobs 2 lint run-tests ARGS='--quick $(ARGS)'

test: ## Install what the tests need, then run the linters and every test.
	@$(MAKE) --no-print-directory --jobs 2 programs .venv/.dev
	@$(MAKE) --no-print-directory --jobs 2 lint compile
	@$(MAKE) --no-print-directory run-tests

programs: ## Install Postgres, Redis, Chromium and the other programs that tests run.
	@tools/install_programs.sh

run-tests: .venv/.dev
	@# The tests start hundreds of processes, which may not be allowed to cache bytecode.
	$(BIN)/python -m compileall -q src services
	$(BIN)/pytest --numprocesses auto $(ARGS)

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

bench: compile .venv-peers/.ready ## Measure beside the peers. It wants the machine to itself.
	$(BIN)/python -m benchmarks.speed.rules
	$(BIN)/python -m benchmarks.speed.training
	$(BIN)/python -m benchmarks.speed.full_stack
	$(BIN)/python -m benchmarks.speed.same_game
	$(BIN)/python -m benchmarks.speed.wide
	$(BIN)/python -m benchmarks.speed.laptop
	$(BIN)/python -m benchmarks.accuracy.workbench

try-starters: .venv/.dev ## Play every starter at every game, here and in the sandbox. It fetches Zig.
	test -d .tools/zig/ziglang || $(PIP) --target .tools/zig ziglang
	PYTHONPATH=$(CURDIR)/.tools/zig $(BIN)/python -m benchmarks.accuracy.starters $(ARGS)

try-windows: .venv/.dev ## Run an author's commands on Windows's Python, under Wine, which it fetches.
	tools/install_wine.sh
	$(BIN)/mypy --platform win32 --cache-dir .tools/windows/mypy src
	$(BIN)/pytest tests/windows/under_wine.py $(ARGS)

record-release: .venv/.dev ## Record a release for tests/releases, from its CHECKOUT=FOLDER.
	$(BIN)/python -m tools.record_release "$(or $(CHECKOUT),.)"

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

.venv-peers/.ready: benchmarks/speed/peer-requirements.txt | $(BIN)/python
	$(BIN)/python -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	@touch $@
