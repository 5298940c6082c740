#include "world.h"

#include "../../examples-c/firmware/random.h"

static uint32_t state;
static int32_t weights[SMALL_MULTICLASS_CLASSES][SMALL_SEPARATOR_DIM];
uint32_t world_classes;
size_t culprits[CULPRITS];

void world_start(uint32_t seed, uint32_t classes) {
    const uint32_t span = SMALL_DISJUNCTION_DIM / CULPRITS;
    state = seed;
    world_classes = classes;
    /* The first class keeps weights of zero. */
    for (uint32_t label = 1; label < classes; label++)
        for (int k = 0; k < SMALL_SEPARATOR_DIM; k++) weights[label][k] = random_bell(&state, 100);
    for (uint32_t k = 0; k < CULPRITS; k++) culprits[k] = k * span + random_below(&state, span);
}

int32_t with_noise(int32_t label) {
    return (label + (random_below(&state, 100) < FLIPPED_PERCENT)) % (int32_t)world_classes;
}

int32_t reading_label(const int16_t *reading) {
    int32_t best = 0, most = 0;
    for (uint32_t label = 1; label < world_classes; label++) {
        int32_t sum = 0;
        for (int k = 0; k < SMALL_SEPARATOR_DIM; k++) sum += weights[label][k] * reading[k];
        if (sum > most) {
            best = (int32_t)label;
            most = sum;
        }
    }
    return best;
}
