# Each target sets up what it needs in a virtual environment.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: verify test formal lint notebooks benchmarks mutants
.SECONDARY:

verify: $(VENV)/.core
	$(BIN)/exactgeo verify

test: $(VENV)/.with-test
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist worksteal

# Build the proofs, audit their axioms, replay them in Lean's kernel, and test the verified checker.
formal: $(VENV)/.with-test
	@lean="$$($(BIN)/python -m proofs_check.lean)" && export PATH="$$lean:$$PATH" && set -x && \
	cd proofs_check/formal && \
	lake build --wfail && \
	lake env lean --run Audit.lean && \
	lake env leanchecker ExactGeo
	$(BIN)/python -m pytest -q tests/formal
	PYTHONPATH=tests $(BIN)/python -m pytest -q -p formal.second_opinion tests/kernel \
		--ignore tests/kernel/test_decide.py --ignore tests/kernel/test_without_lean.py

lint: $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy --strict

# The whole project is served, since the notebooks link to the docs.
notebooks: $(VENV)/.with-notebooks
	$(BIN)/jupyter lab --notebook-dir=. notebooks/1-why-exact.ipynb

benchmarks: $(VENV)/.with-benchmarks
	$(BIN)/python -m benchmarks

mutants: $(VENV)/.with-test
	$(BIN)/python tests/mutation/run.py
	$(BIN)/python tests/mutation/symbolic.py
	$(BIN)/python tests/mutation/builders.py

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.with-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
