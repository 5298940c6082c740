# make fuzz        each target in fuzz/targets/ for an hour, under ASan; it needs cargo-fuzz
#     SECONDS=n    for so long instead
# make fuzz-calls  one target; also fuzz-snapshot
#     INPUT=file   with one target, run only that input
# make soak        a million mixed calls; part of make check-release
# make lint-fuzz   part of make lint

SECONDS := 3600
INPUT :=
FUZZ_TARGETS := $(patsubst fuzz/targets/%.rs,fuzz-%,$(wildcard fuzz/targets/*.rs))

.PHONY: fuzz $(FUZZ_TARGETS) soak lint-fuzz

fuzz: $(FUZZ_TARGETS)

# RUSTC_BOOTSTRAP lets a stable compiler use the sanitiser. Its counters do not link under LTO.
# The drivers' bytes are choices, which gain nothing from the slow tracing of comparisons.
$(FUZZ_TARGETS): fuzz-%:
	RUSTC_BOOTSTRAP=1 CARGO_PROFILE_RELEASE_LTO=false ASAN_OPTIONS=malloc_context_size=2 \
		$(CARGO) fuzz run $* $(INPUT) --no-trace-compares --features libfuzzer-sys/link_libfuzzer -- \
		-max_total_time=$(SECONDS) -max_len=512 -len_control=0 -timeout=60 -print_final_stats=1

soak:
	$(CARGO) test --locked -p dbal-fuzz --test soak -- --ignored --nocapture

check-release: soak

lint: lint-fuzz

lint-fuzz:
	$(CARGO) clippy --locked -p dbal-fuzz --bins --features libfuzzer-sys -- -D warnings
