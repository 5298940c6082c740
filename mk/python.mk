# make wheel               the Python package, in build/wheel/
# make sdist               its source, with the core's, in build/sdist/
# make test-python         its tests, against the wheel
# make lint-python         ruff and mypy
# make bench-python        what a round and an import cost, against their bars
# make example-embeddings  the example that downloads a sentence model

PY := bindings/python
PY_SOURCES := $(wildcard $(PY)/src/dbal/*.py) $(PY)/pyproject.toml $(PY)/hatch_build.py

.PHONY: wheel sdist test-python lint-python bench-python example-embeddings

$(VENV)/python-tools: $(PY)/requirements.txt $(VENV)/installed
	$(VENV)/bin/pip install -q -r $<
	touch $@

build/wheel/built: $(PY_SOURCES) $(RUST_SOURCES) include/dbal.h $(VENV)/python-tools
	rm -rf $(@D)
	$(VENV)/bin/python -m build --wheel --outdir $(@D) $(PY)
	touch $@

wheel: build/wheel/built

sdist: $(VENV)/python-tools
	rm -rf build/sdist
	$(VENV)/bin/python -m build --sdist --outdir build/sdist $(PY)

$(VENV)/dbal: build/wheel/built
	$(VENV)/bin/pip install -q --force-reinstall --no-deps build/wheel/*.whl
	touch $@

test-python: $(VENV)/dbal
	$(VENV)/bin/pytest -q -p no:cacheprovider $(PY)/tests

lint-python: $(VENV)/python-tools
	$(VENV)/bin/ruff format --no-cache --check $(PY)
	$(VENV)/bin/ruff check --no-cache $(PY)
	$(VENV)/bin/mypy --config-file $(PY)/pyproject.toml --cache-dir build/mypy \
		$(PY)/src $(PY)/hatch_build.py

bench-python: $(VENV)/dbal build/round
	$(VENV)/bin/python $(PY)/benches/overhead.py build/round

$(VENV)/embeddings: $(PY)/examples/requirements.txt $(VENV)/python-tools
	$(VENV)/bin/pip install -q -r $<
	touch $@

example-embeddings: $(VENV)/dbal $(VENV)/embeddings
	$(VENV)/bin/python $(PY)/examples/label_sentences.py

lint: lint-python

check-release: test-python bench-python example-embeddings
