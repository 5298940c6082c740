#include "world.h"

#include "../../examples-c/firmware/random.h"

static uint32_t state;
static int32_t weights[SMALL_SEPARATOR_DIM];
size_t culprits[CULPRITS];

void world_start(uint32_t seed) {
    const uint32_t span = SMALL_DISJUNCTION_DIM / CULPRITS;
    state = seed;
    for (int k = 0; k < SMALL_SEPARATOR_DIM; k++) weights[k] = random_bell(&state, 100);
    for (uint32_t k = 0; k < CULPRITS; k++) culprits[k] = k * span + random_below(&state, span);
}

int32_t with_noise(int32_t label) { return label ^ (random_below(&state, 100) < FLIPPED_PERCENT); }

int32_t reading_label(const int16_t *reading) {
    int32_t sum = 0;
    for (int k = 0; k < SMALL_SEPARATOR_DIM; k++) sum += weights[k] * reading[k];
    return sum > 0;
}
