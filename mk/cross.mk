# make TARGET=...                      build/TARGET/libdbal.a; CROSS= changes the tools' prefix
# make run PROGRAM=x.c TARGET=...      build a C program, and run it under QEMU
# make run PROGRAM=x.c CPU=Nehalem     the same on an older x86-64
# make sysroot DBAL_SYSROOT=folder     stands in for `rustup target add`; see docs/install.md
#
# Any x.c builds as build/TARGET/x.elf, which scripts/emulate.sh runs.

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
