# make test-recorded   repeat the runs of tests/recorded from C; with TARGET= or CPU=, under QEMU
#
# The machine under test also hands each run, half done, to this one as a snapshot.

RECORDED_RUNS := build/recorded_runs.c
REPLAY := $(BUILD)/ffi-tests/recorded/replay
TAKE_OVER := build/ffi-tests/recorded/take_over.elf

.PHONY: test-recorded native-take-over

test-c test-machine: test-recorded

$(RECORDED_RUNS): ffi-tests/recorded/embed.sh $(wildcard tests/recorded/*)
	@mkdir -p $(@D)
	$< tests/recorded > $@

$(REPLAY).elf $(TAKE_OVER): $(RECORDED_RUNS)

# Printing floats would take RAM that the micro:bit cannot spare.
$(REPLAY).elf: BOARD_FLAGS := $(subst -u _printf_float,,$(BOARD_FLAGS))

test-recorded: $(REPLAY).elf $(if $(TARGET),native-take-over,$(TAKE_OVER))
	$(if $(TARGET)$(filter-out max,$(CPU)),$(EMULATE)) $< > $(REPLAY).txt
	$(TAKE_OVER) < $(REPLAY).txt

native-take-over: $(RECORDED_RUNS)
	$(MAKE) TARGET= $(TAKE_OVER)
