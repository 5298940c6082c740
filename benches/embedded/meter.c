#include "meter.h"

#include "../../ffi-tests/check.h"

enum { PAINTED_WORDS = 1024, MOST_FUNCTIONS = 16, CALIBRATION_LOOPS = 1000000 };
static const uint32_t PAINT = 0xC5AC5AC5;

static struct record {
    const char *function;
    uint32_t longest, deepest;
} records[MOST_FUNCTIONS];

static volatile uint32_t *stack_at_call;
static uint32_t calibration_ticks;
static uint64_t total;
static int watching;

/* Each core has a clock that QEMU advances with the instructions, and a loop of two of them. */
#ifdef __riscv
#define COUNT_DOWN "1: addi %0, %0, -1; bnez %0, 1b"
#define WITH_CSRS(code) ".option push; .option arch, +zicsr; " code "; .option pop"

static uint32_t clock_origin;

static uint32_t read_clock(void) {
    uint32_t retired;
    __asm__ volatile(WITH_CSRS("csrr %0, minstret") : "=r"(retired));
    return retired - clock_origin;
}

static void restart_clock(void) { clock_origin += read_clock(); }
#else
#define COUNT_DOWN ".syntax unified; 1: subs %0, #1; bne 1b"
#define SYSTICK ((volatile uint32_t *)0xE000E010)
enum { CONTROL, RELOAD, CURRENT };
enum { RUN_ON_CORE_CLOCK = 5, WRAPPED = 1 << 16, MOST_TICKS = 0xFFFFFF };

static uint32_t read_clock(void) {
    uint32_t ticks = (0 - SYSTICK[CURRENT]) & MOST_TICKS;
    CHECK(!(SYSTICK[CONTROL] & WRAPPED));
    return ticks;
}

static void restart_clock(void) {
    SYSTICK[RELOAD] = MOST_TICKS;
    SYSTICK[CONTROL] = RUN_ON_CORE_CLOCK;
    SYSTICK[CURRENT] = 0;
}
#endif

void meter_calibrate(void) {
    uint32_t loops = CALIBRATION_LOOPS;
    restart_clock();
    __asm__ volatile(COUNT_DOWN : "+r"(loops) : : "cc");
    calibration_ticks = read_clock();
    CHECK(calibration_ticks > 0);
}

void meter_start(uint32_t *stack) {
    const uint32_t *own_frame = stack_pointer();
    stack_at_call = stack;
    for (volatile uint32_t *word = stack - PAINTED_WORDS; word < own_frame; word++) *word = PAINT;
    restart_clock();
}

static uint32_t stack_used(void) {
    const volatile uint32_t *word = stack_at_call - PAINTED_WORDS;
    CHECK(*word == PAINT);
    while (*word == PAINT) word++;
    return (uint32_t)((size_t)(stack_at_call - word) * sizeof *word);
}

static struct record *record_of(const char *function) {
    struct record *record = records;
    while (record->function && strcmp(record->function, function) != 0) {
        record++;
        CHECK(record < records + MOST_FUNCTIONS);
    }
    record->function = function;
    return record;
}

dbal_result meter_stop(const char *function, dbal_result result) {
    uint32_t ticks = read_clock(), stack = stack_used();
    uint32_t instructions = (uint32_t)(2ULL * CALIBRATION_LOOPS * ticks / calibration_ticks);
    struct record *record = record_of(function);

    if (result < 0) {
        fprintf(stderr, "%s: %s\n", function, dbal_result_message(result));
        exit(EXIT_FAILURE);
    }
    total += instructions;
    if (watching && instructions > record->longest) record->longest = instructions;
    if (stack > record->deepest) record->deepest = stack;
    return result;
}

uint64_t meter_take_total(void) {
    uint64_t taken = total;
    total = 0;
    return taken;
}

void meter_watch_longest(int on) { watching = on; }

void meter_print(void) {
    for (int i = 0; i < MOST_FUNCTIONS && records[i].function; i++) {
        printf("stack:%s %lu\n", records[i].function, (unsigned long)records[i].deepest);
        if (records[i].longest > 0)
            printf("%s %lu\n", records[i].function, (unsigned long)records[i].longest);
    }
}
