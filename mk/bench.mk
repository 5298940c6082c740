# make bench DATA=folder   dbal beside its peers; rewrites the tables of docs/benchmarks.md
#     PARTS=...            only these parts
#     QUICK=1              a small run, which leaves docs/ alone
#     JOBS=n               processes for the peer's error curves, which are not timed

PARTS := speed real stops scale predict features
WIDE := build/bench/wide
COMPARE = PYTHONPATH=benches $(VENV)/bin/python -m compare $(if $(DATA),--data '$(DATA)') \
	$(if $(QUICK),--quick) $(JOBS:%=--jobs %)

# Each part installs and builds only what it needs.
NEEDS_speed := $(VENV)/peers
NEEDS_real := $(if $(DATA),$(WIDE)/written)
NEEDS_features := build/calls bindings/js/dist/index.js

.PHONY: bench check-real-data

bench: $(VENV)/dbal $(foreach part,$(PARTS),$(NEEDS_$(part)))
	$(COMPARE) $(PARTS) $(if $(filter $(WIDE)/%,$^),--wide $(WIDE))

check-real-data: $(VENV)/dbal
	$(COMPARE) regressions

check-release: check-real-data

$(VENV)/peers: benches/requirements-peers.txt $(VENV)/installed
	$(VENV)/bin/pip install -q -r $<
	touch $@

$(WIDE)/written: benches/wide_sets.py benches/requirements-wide.txt benches/requirements-data.txt \
		| $(VENV)/installed
	rm -rf $(WIDE)
	$(VENV)/bin/pip install -q -r benches/requirements-wide.txt
	$(VENV)/bin/pip download -q --no-deps -d $(WIDE)/wheels -r benches/requirements-data.txt
	$(VENV)/bin/python $< $(WIDE)/wheels $(WIDE)
	touch $@

build/calls: benches/calls/calls.c build/libdbal.a include/dbal.h
	$(LINK_PROGRAM)
