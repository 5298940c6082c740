# make wheel               the Python package, in build/wheel/
# make sdist               its source, with the core's, in build/sdist/
# make test-python         its tests, against the wheel
# make lint-python         ruff and mypy
# make bench-python        what a round and an import cost, against their bars
# make example-embeddings  the example that downloads a sentence model
# make js                  the npm package, as build/dbal-VERSION.tgz
# make demo-js             the demo page, in build/demo/
# make test-js             the tests that need only Node
# make test-browser        the module and the demo page in Chromium; CHROMIUM= names the program
# make lint-js             the formatter, the linter and the type checker
# make bench-js            a round in JavaScript beside one in C
# make demo-screenshot     retake docs/figures/demo.png

## Python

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

## JavaScript

JS := bindings/js
JS_TOOLS := $(JS)/node_modules/.package-lock.json
JS_MODULE := $(JS)/dist/index.js
JS_PACKAGE := build/dbal-$(VERSION).tgz
JS_DEMO := $(addprefix build/demo/,index.html style.css demo.js)
IN_JS := cd $(JS) &&
WASM_TARGET := wasm32-unknown-unknown
CHROMIUM ?= chromium
WITH_CHROMIUM = CHROMIUM="$$(command -v '$(CHROMIUM)')"

SYSROOT_TARGETS += $(WASM_TARGET)

.PHONY: js demo-js test-js test-browser lint-js bench-js demo-screenshot clean-js

js: $(JS_PACKAGE)

$(JS_TOOLS): $(JS)/package.json $(JS)/package-lock.json
	$(IN_JS) npm ci --ignore-scripts

build/dbal.wasm: $(RUST_SOURCES) scripts/compile.sh
	@mkdir -p $(@D)
	folder=$$(RUSTFLAGS='-Ctarget-feature=+simd128 -Cstrip=symbols' \
		scripts/compile.sh cdylib $(WASM_TARGET)) && cp "$$folder/dbal.wasm" $@

# As text in a module, it loads in the same way in Node, in browsers and through any bundler.
$(JS)/src/generated/wasm.ts: build/dbal.wasm
	@mkdir -p $(@D)
	printf 'export const wasmBase64: string = "%s";\n' "$$(base64 -w0 $<)" > $@

$(JS)/src/generated/abi.ts: $(JS)/scripts/translate-header.js include/dbal.h Cargo.toml
	@mkdir -p $(@D)
	node $< include/dbal.h $(VERSION) > $@

$(JS_MODULE): $(wildcard $(JS)/src/*.ts) $(JS)/src/generated/abi.ts $(JS)/src/generated/wasm.ts \
		$(JS)/tsconfig.json $(JS_TOOLS)
	rm -rf $(@D)
	$(IN_JS) npx tsc

# The version is only in Cargo.toml, so the package's manifest is finished here.
$(JS_PACKAGE): $(JS_MODULE) docs/javascript.md
	rm -rf build/npm
	mkdir build/npm
	cp -R $(JS)/package.json $(JS)/dist build/npm
	cp docs/javascript.md build/npm/README.md
	cd build/npm && npm pkg set version=$(VERSION) && \
		npm pkg delete private devDependencies prettier && npm pack --silent --pack-destination ..

demo-js: $(JS_DEMO)
	@echo "Open build/demo/index.html in a browser."

# Browsers load no module from a file: URL, so the page gets one plain script.
build/demo/demo.js: $(wildcard $(JS)/demo/*.ts) $(JS_MODULE)
	$(IN_JS) npx esbuild demo/main.ts --bundle --log-level=warning --outfile=../../$@

build/demo/%: $(JS)/demo/%
	install -Dm644 $< $@

test-js: $(JS_MODULE)
	$(IN_JS) node --expose-gc --test test/*.test.js

test-browser: $(JS_DEMO)
	$(IN_JS) $(WITH_CHROMIUM) node --test test/browser/*.test.js

lint-js: $(JS_MODULE)
	$(IN_JS) npx prettier --check . && npx eslint --max-warnings 0 . && npx tsc -p demo

bench-js: $(JS_MODULE) build/round
	node $(JS)/bench/round.js build/round

demo-screenshot: $(JS_DEMO)
	$(WITH_CHROMIUM) node $(JS)/scripts/screenshot.js docs/figures/demo.png

check-release: test-js test-browser bench-js

clean: clean-js

clean-js:
	rm -rf $(addprefix $(JS)/,dist node_modules src/generated)
