# `make run` starts the site and `make test` tests it. Each installs what it needs into .venv.
PYTHON ?= $(shell for p in python3 python3.11 python3.12 python3.13 python3.14; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
VENV ?= .venv
BIND ?= 127.0.0.1:8000
BIN = $(VENV)/bin
unexport PYTHONDONTWRITEBYTECODE

# uv installs in seconds what takes pip minutes, but it does not read pip's mirror settings.
install = $(BIN)/uv pip install --quiet --python $(BIN)/python $(1) \
	|| $(BIN)/python -m pip install --quiet $(1)
pin = $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: run test test-models lint install install-dev pin

run: install
	@exec $(BIN)/evalsite serve --demo --bind $(BIND)

test: install-dev
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal $(ARGS)

# One at a time, since a model takes every core.
test-models: install-dev
	$(BIN)/python -m pytest --real-models $(ARGS)

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

install: $(VENV)/.installed
install-dev: $(VENV)/.installed-dev

# After changing the dependencies in pyproject.toml. ARGS=--upgrade takes newer versions.
pin: $(BIN)/uv
	$(pin) $(ARGS) pyproject.toml --group build --group dev -o requirements-dev.txt
	$(pin) $(ARGS) pyproject.toml --group build -c requirements-dev.txt -o requirements.txt

$(BIN)/uv:
	$(if $(PYTHON),,$(error evalsite needs Python 3.11 or newer; name yours with PYTHON=/path/to/python))
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c requirements-dev.txt uv

$(VENV)/.installed: requirements.txt pyproject.toml | $(BIN)/uv
	@echo "Installing evalsite into $(VENV) ..."
	@$(call install,-r requirements.txt)
	@$(call install,--no-deps --no-build-isolation -e .)
	@# uv compiles nothing, and compiling the judge's client would double the start of a run.
	@$(BIN)/python -c 'import metrics.learned.engines.llm.endpoint'
	@touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	@echo "Installing the test tools ..."
	@$(call install,-r requirements-dev.txt)
	@touch $@
