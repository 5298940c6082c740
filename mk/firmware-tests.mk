# make test-cross       also runs each program in examples-c/firmware/ on its board
# make test-power-cuts  cuts the detector's save at every byte; `make check-release` cuts more saves

FIRMWARE := examples-c/firmware
EXAMPLE_thumbv7em-none-eabihf := detector
EXAMPLE_thumbv6m-none-eabi := fault_finder

.PHONY: test-example test-power-cuts check-power-cuts

$(BUILD)/$(FIRMWARE)/detector.elf: $(addprefix $(FIRMWARE)/,machine.c slots.c board/mps2-flash.c)

ifdef EXAMPLE_$(TARGET)
test-machine: test-example

# A board that never came back from its reset would hang.
test-example: $(BUILD)/$(FIRMWARE)/$(EXAMPLE_$(TARGET)).elf
	timeout 300 $(EMULATE) $< > $(<:.elf=.txt) || { tail $(<:.elf=.txt); exit 1; }
	ffi-tests/firmware/outcome.sh $(EXAMPLE_$(TARGET)) $(<:.elf=.txt)
endif

build/tests/power_cuts: ffi-tests/firmware/power_cuts.c $(FIRMWARE)/slots.c build/libdbal.a \
		include/dbal.h $(C_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(filter %.c %.a,$^) -o $@

test-c: test-power-cuts
test-power-cuts: build/tests/power_cuts
	$<

check-release: check-power-cuts
check-power-cuts: build/tests/power_cuts
	$< --thorough
