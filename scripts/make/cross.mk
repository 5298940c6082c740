# make TARGET=...                   build/TARGET/libdbal.a; CROSS= changes the tools' prefix
# make run PROGRAM=x.c TARGET=...   build a C program, and run it under QEMU
# make run PROGRAM=x.c CPU=Nehalem  the same on an older x86-64
# make sysroot DBAL_SYSROOT=folder  stands in for `rustup target add`; see docs/install.md
# make test-cross                   the checks of every target, and of x86-64 without AVX-512
# make test-machine TARGET=...      those of one target, or with CPU=... of one x86-64 model
# make test-recorded                the recorded runs from C; with TARGET= or CPU=, under QEMU

## Any x.c builds as build/TARGET/x.elf, which scripts/emulate.sh runs.

CROSS :=
CPU := max
BOARDS := examples-c/firmware/board
CROSS_TARGETS := thumbv6m-none-eabi thumbv7em-none-eabi thumbv7em-none-eabihf \
	riscv32imac-unknown-none-elf aarch64-unknown-linux-gnu

# BOARD_FLAGS and BOARD_FILES are what a program needs to run on the target's emulated board.
ifeq ($(TARGET),thumbv6m-none-eabi)
# Full newlib takes its heap 4 KiB at a time, of this board's 16.
BOARD_FLAGS := -mcpu=cortex-m0 -T microbit.ld --specs=nano.specs -u _printf_float
else ifeq ($(TARGET),thumbv7em-none-eabi)
BOARD_FLAGS := -mcpu=cortex-m4 -mfloat-abi=soft -T mps2-an386.ld
else ifeq ($(TARGET),thumbv7em-none-eabihf)
BOARD_FLAGS := -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16 -T mps2-an386.ld
endif

ifneq ($(filter thumb%,$(TARGET)),)
CROSS := arm-none-eabi-
BOARD_FLAGS += -mthumb --specs=rdimon.specs -nostartfiles -L$(BOARDS)
BOARD_FILES := $(BOARDS)/cortex-m.c $(wildcard $(BOARDS)/*.ld)
else ifeq ($(TARGET),riscv32imac-unknown-none-elf)
CROSS := riscv64-unknown-elf-
BOARD_FLAGS := -march=rv32imac -mabi=ilp32 --specs=picolibc.specs --oslib=semihost \
	--crt0=semihost -T $(BOARDS)/riscv-virt.ld
BOARD_FILES := $(BOARDS)/riscv-virt.ld
else ifeq ($(TARGET),aarch64-unknown-linux-gnu)
CROSS := aarch64-linux-gnu-
BOARD_FLAGS := -static
endif

ifdef TARGET
CC := $(CROSS)gcc
BINUTILS := READELF=$(CROSS)readelf LD=$(CROSS)ld OBJCOPY=$(CROSS)objcopy AR=$(CROSS)ar
endif

EMULATE = scripts/emulate.sh $(or $(TARGET),$(CPU))

$(BUILD)/%.elf: %.c $(BOARD_FILES) $(BUILD)/libdbal.a include/dbal.h $(C_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) $(BOARD_FLAGS) $(filter %.c,$^) $(BUILD)/libdbal.a -lm -Wl,--gc-sections \
		$(LDFLAGS) -o $@

.PHONY: run sysroot
run: $(BUILD)/$(PROGRAM:.c=.elf)
	$(EMULATE) $<

SYSROOT_TARGETS += $(CROSS_TARGETS)

sysroot:
	scripts/sysroot.sh '$(DBAL_SYSROOT)' $(SYSROOT_TARGETS)

## A check that is a prerequisite of test-machine runs on every machine.

# These have AVX2, SSE4.2 and SSE2 at best.
X86_CPUS := Haswell Nehalem core2duo
CROSS_TESTS := $(BUILD)/ffi-tests/cross

.PHONY: test-cross test-machine test-sealed test-board

test-cross:
	for machine in $(CROSS_TARGETS:%=TARGET=%) $(X86_CPUS:%=CPU=%); do \
		$(MAKE) test-machine $$machine || exit 1; \
	done

check-release: test-cross

test-machine: test-sealed test-board

test-sealed: $(BUILD)/libdbal.a
	NM=$(CROSS)nm ffi-tests/sealed.sh $<

# Every other check trusts that a program's failure reaches the shell.
test-board: $(CROSS_TESTS)/exit_code.elf
	$(EMULATE) $<; test $$? = 42

## The header's size macros depend on the target.

.PHONY: test-memory

test-machine: $(if $(TARGET),test-memory)

test-memory: $(BUILD)/ffi-tests/memory.elf
	$(EMULATE) $<

## Each firmware example runs on its board.

FIRMWARE := examples-c/firmware
EXAMPLES_thumbv7em-none-eabihf := detector any_direction gestures
EXAMPLES_thumbv6m-none-eabi := fault_finder
EXAMPLE_TESTS := $(EXAMPLES_$(TARGET):%=test-example-%)

.PHONY: test-example $(EXAMPLE_TESTS)

$(BUILD)/$(FIRMWARE)/detector.elf: $(addprefix $(FIRMWARE)/,machine.c slots.c board/mps2-flash.c)

test-machine: test-example
test-example: $(EXAMPLE_TESTS)

# A board that never came back from its reset would hang.
$(EXAMPLE_TESTS): test-example-%: $(BUILD)/$(FIRMWARE)/%.elf
	timeout 300 $(EMULATE) $< > $(<:.elf=.txt) || { tail $(<:.elf=.txt); exit 1; }
	ffi-tests/firmware/outcome.sh $* $(<:.elf=.txt)

## The machine under test repeats each recorded run, and hands it half done to this one.

RECORDED_RUNS := build/recorded_runs.c
REPLAY := $(BUILD)/ffi-tests/recorded/replay
TAKE_OVER := build/ffi-tests/recorded/take_over.elf

.PHONY: test-recorded native-take-over

test-c test-machine: test-recorded

$(RECORDED_RUNS): ffi-tests/recorded/embed.sh $(wildcard tests/recorded/*)
	@mkdir -p $(@D)
	$< tests/recorded > $@

$(REPLAY).elf $(TAKE_OVER): $(RECORDED_RUNS)

# A full separator does not fit in the micro:bit's 16 KiB.
$(REPLAY).elf: BOARD_FLAGS := $(subst microbit.ld,ffi-tests/recorded/microbit-large.ld,$(BOARD_FLAGS))

test-recorded: $(REPLAY).elf $(if $(TARGET),native-take-over,$(TAKE_OVER))
	$(if $(TARGET)$(filter-out max,$(CPU)),$(EMULATE)) $< > $(REPLAY).txt
	$(TAKE_OVER) < $(REPLAY).txt

native-take-over: $(RECORDED_RUNS)
	$(MAKE) TARGET= $(TAKE_OVER)
