/* Random numbers for simulated sensors and faults, the same with any C library. */
#ifndef RANDOM_H
#define RANDOM_H

#include <stdint.h>

/* From 0 to below `bound`. Any `state` will do as a seed. */
static inline uint32_t random_below(uint32_t *state, uint32_t bound) {
    uint32_t bits = *state += 0x9E3779B9U;
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return (bits ^ bits >> 16) % bound;
}

/* Roughly normal about zero, with a standard deviation of `spread`. */
static inline int32_t random_bell(uint32_t *state, uint32_t spread) {
    uint32_t sum = 0;
    for (int i = 0; i < 3; i++) sum += random_below(state, 2 * spread + 1);
    return (int32_t)sum - 3 * (int32_t)spread;
}

#endif
