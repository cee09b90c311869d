PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin
MAIN_BROWSER_TESTS := $(patsubst %,tests/ui/test_%.py,tagging page editing)

.PHONY: demo test test-firefox lint benchmarks

demo: $(VENV)/.installed
	$(BIN)/savl demo $(ARGS)

test: $(VENV)/.installed-test
ifdef ARGS
	$(BIN)/pytest $(ARGS)
else
	$(BIN)/pytest -k "not realtime" --numprocesses logical --maxprocesses 4 --dist loadfile
	$(BIN)/pytest -m realtime tests/ui
endif

test-firefox: $(VENV)/.installed-test $(VENV)/firefox-driver
	TEST_BROWSER=firefox PYTHONPATH=$(VENV)/firefox-driver $(BIN)/pytest $(or $(ARGS),$(MAIN_BROWSER_TESTS))

lint: $(VENV)/.installed-test $(VENV)/.installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry savl
	npm install --no-audit --no-fund
	npm run lint

benchmarks: $(VENV)/.installed-benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

# Later versions need emulation.setMediaFeaturesOverride, which Firefox 157 does not have.
$(VENV)/firefox-driver: | $(VENV)/.installed
	$(BIN)/pip install --quiet --target $@ playwright==1.64.1

# OpenTimelineIO has no wheel for this Python, and its build would otherwise find another.
$(VENV)/.installed-%: $(VENV)/.installed
	CMAKE_ARGS=-DPYTHON_EXECUTABLE=$(abspath $(BIN)/python) $(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
