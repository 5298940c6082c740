# make size             measure the small profiles under QEMU, and rewrite docs/embedded.md's tables
# make size TARGET=...  measure on one target, and only print
# make check-size       the same, but fail on a figure past its limit in benches/embedded/limits.csv
#
# In build/TARGET/benches/embedded/, WORKLOAD.figures has each call's longest run and deepest stack,
# and WORKLOAD.symbols has the largest symbols.

EMBEDDED := benches/embedded
SIZE_TARGETS := thumbv7em-none-eabihf thumbv6m-none-eabi thumbv7em-none-eabi \
	riscv32imac-unknown-none-elf
WORKLOADS_thumbv7em-none-eabihf := separator stream
WORKLOADS_thumbv6m-none-eabi := disjunction trials
WORKLOADS_thumbv7em-none-eabi := separator disjunction
WORKLOADS_riscv32imac-unknown-none-elf := separator disjunction

# Emulating a separator with no floating-point unit is slow.
ifneq ($(TARGET),thumbv7em-none-eabihf)
$(BUILD)/$(EMBEDDED)/separator.figures: C_FLAGS += -DSEEDS=1
endif

figures_of = $(WORKLOADS_$1:%=build/$1/$(EMBEDDED)/%.figures)
MEASURED_TARGETS := $(or $(TARGET),$(SIZE_TARGETS))
REPORT = $(PYTHON) $(EMBEDDED)/report.py $(foreach t,$(MEASURED_TARGETS),$(call figures_of,$t)) \
	$(if $(TARGET),,--page docs/embedded.md)
EMBEDDED_HEADERS := include/dbal.h $(C_HEADERS)

.PHONY: size check-size measure $(SIZE_TARGETS:%=measure-%)

size: measure
	@$(REPORT)

check-size: measure
	@$(REPORT) --check

check-release: check-size

ifdef TARGET
measure: $(call figures_of,$(TARGET))
else
measure: $(SIZE_TARGETS:%=measure-%)
$(SIZE_TARGETS:%=measure-%): measure-%: build/pools.c
	$(MAKE) measure TARGET=$*
endif

# This machine's compiler, whatever the target.
build/pools.c: $(EMBEDDED)/make_pools.c $(EMBEDDED_HEADERS)
	@mkdir -p $(@D)
	cc -Iinclude $< -o build/make_pools
	build/make_pools > $@

$(BUILD)/$(EMBEDDED)/%.figures: $(EMBEDDED)/%.c $(addprefix $(EMBEDDED)/,main.c meter.c world.c flash.sh) \
		build/pools.c $(BOARD_FILES) $(BUILD)/libdbal.a $(EMBEDDED_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) $(BOARD_FLAGS) -c $< -o $(@D)/$*.o
	$(EMBEDDED)/flash.sh $(@D)/$* $(BUILD)/libdbal.a $(CROSS) \
		$(filter-out -u _printf_float,$(BOARD_FLAGS)) > $@
	$(CC) $(C_FLAGS) $(BOARD_FLAGS) -fdata-sections $(filter %.c,$^) $(BUILD)/libdbal.a \
		-Wl,--gc-sections -o $(@D)/$*.elf
	$(EMULATE) $(@D)/$*.elf >> $@ || { cat $@; exit 1; }
