/* Counts the instructions and the stack that a call takes, on a board under QEMU's -icount. */
#ifndef METER_H
#define METER_H

#include <stdint.h>

#include "dbal.h"

#define NAME_OF(function) #function

/* Calls a function that returns a dbal_result, and passes that on. An error ends the program. */
#define METERED(function, ...)                                                                     \
    (meter_start(stack_pointer()), meter_stop(NAME_OF(function), function(__VA_ARGS__)))

static inline __attribute__((always_inline)) uint32_t *stack_pointer(void) {
    uint32_t *pointer;
#ifdef __riscv
    __asm__ volatile("mv %0, sp" : "=r"(pointer));
#else
    __asm__ volatile("mov %0, sp" : "=r"(pointer));
#endif
    return pointer;
}

void meter_start(uint32_t *stack);
dbal_result meter_stop(const char *function, dbal_result result);

/* Comes before any other call. */
void meter_calibrate(void);

/* Returns the instructions of all calls since this was last called. */
uint64_t meter_take_total(void);

/* Says whether calls from now on count towards each function's longest. */
void meter_watch_longest(int on);

/* Prints each function's longest call and deepest stack. */
void meter_print(void);

#endif
