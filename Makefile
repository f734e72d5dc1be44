PYTHON ?= python3
# Other people's data is not in the repository. `test-all` uses it when it lies here.
SHARED ?= ../shared
BIN := .venv/bin
PANGO := libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0

.PHONY: demo site test test-all lint benchmark install pango browser npm generated

demo: install pango
	@mkdir -p out
	$(BIN)/armybuilder check examples/dwarfs.toml
	$(BIN)/armybuilder export examples/dwarfs.toml --to toml -o out/dwarfs.toml --overwrite
	$(BIN)/armybuilder print examples/dwarfs.toml -o out/dwarfs.pdf

site: install npm
	$(BIN)/armybuilder site out/site
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory out/site 8741

test: install pango browser
	$(BIN)/pytest -q -rs -n auto -m "not long"

test-all: test npm
	LONG_TESTS=1 $(BIN)/pytest -q -rs -n auto -m "long or scaled or hypothesis"
	sh tests/samples/run.sh $(BIN)/python $(SHARED)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: install pango
	$(BIN)/python -m benchmarks

generated: install
	$(BIN)/python -m armybuilder.library.schemas
	$(BIN)/python -m armybuilder.cli.reference > docs/commands.md

install: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("armybuilder needs Python 3.11 or later; try: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	@# Debian ships Python without the module that puts pip into a virtual environment.
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh scripts/need.sh "Python's venv module" python3 python3-venv
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[dev]'
	$(BIN)/python -m compileall -q armybuilder
	@touch $@

pango: install
	@$(BIN)/python -c 'import weasyprint' >/dev/null 2>&1 || sh scripts/need.sh Pango pango $(PANGO)

npm:
	@command -v npm >/dev/null || sh scripts/need.sh npm npm npm

browser:
	@(command -v chromium || command -v chromium-browser || command -v google-chrome) >/dev/null || sh scripts/need.sh Chromium chromium chromium || echo "The tests that need a browser will be skipped." >&2
