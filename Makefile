# The first Python of 3.11 or newer on PATH.
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
TYPESCRIPT := typescript@5.9.3

.PHONY: demo test install check pins bench

demo: install
	$(BIN)/kinesphere demo $(ARGS)

test: check
	$(BIN)/pytest -n auto --dist loadfile -ra $(ARGS)

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@if command -v npx >/dev/null || [ -n "$$CI" ]; then npx --yes --package $(TYPESCRIPT) tsc; \
	else echo "Skipped tsc: install Node.js to check the JavaScript too."; fi

# Each comparison with a peer or a target, in turn. It needs the real data, and root for `faults`.
BENCHMARKS ?= read import render adaptive allocation reliability forest sequences download trials \
	crowd faults
bench: install
	@failed=; for name in $(BENCHMARKS); do echo "== $$name"; \
	$(BIN)/python -m benchmarks $$name || failed="$$failed $$name"; done; \
	test -z "$$failed" || { echo "Failed:$$failed"; exit 1; }

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(if $(PYTHON),,$(error Kinesphere needs Python 3.11 or newer))
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

# Pin the newest versions that fit. Run it with Python 3.11, the oldest that must take them.
pins:
	pins=$$(mktemp -d) && $(PYTHON) -m venv $$pins && $$pins/bin/pip install --quiet --editable '.[dev]' \
	&& $$pins/bin/pip freeze --exclude-editable > constraints.txt && rm -r $$pins
