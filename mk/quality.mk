# make coverage  the share of the lines of src/ that tests reach; it fails under 95%
# make mutants   cargo-mutants on the files in .cargo/mutants.toml; it fails on a survivor
#     MUTANTS=...  more options, such as --iterate to try only the last run's survivors

.PHONY: coverage mutants

coverage:
	C_COMMAND='$(CC) $(C_FLAGS)' scripts/coverage.sh

# Status 3 means that some mutants never ended. Those are caught, but it hides any survivors.
mutants:
	@mkdir -p build
	$(CARGO) mutants --output build $(MUTANTS) || test $$? = 3
	! grep . build/mutants.out/missed.txt
