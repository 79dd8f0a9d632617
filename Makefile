# The first Python of 3.11 or newer on PATH.
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
TYPESCRIPT := typescript@5.9.3

.PHONY: demo test install check pins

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
