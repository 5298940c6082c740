/* The rows that the workloads learn from, and the hidden rules that label them. */
#ifndef WORLD_H
#define WORLD_H

#include "workload.h"

enum { POOL_ROWS = 4096, FLIPPED_PERCENT = 3, CULPRITS = 3 };

/* From make_pools.c. They are const, and so lie in flash. */
extern const int16_t readings[POOL_ROWS][SMALL_SEPARATOR_DIM];
extern const uint8_t item_sets[POOL_ROWS][SMALL_DISJUNCTION_DIM / 8];

/* Draws new hidden rules among so many classes, and restarts the noise. */
void world_start(uint32_t seed, uint32_t classes);

extern uint32_t world_classes;

/* A label as it is told: now and then wrong. */
int32_t with_noise(int32_t label);

/* The hidden separator's label. */
int32_t reading_label(const int16_t *reading);

/* The hidden disjunction's literals, in rising order. */
extern size_t culprits[CULPRITS];

/* From exported.c: what an exported separator makes of a reading. */
int32_t classify(const uint32_t *model, size_t words, const int16_t *reading);

/* Whether a separator is wrong on under a fifth as many readings as a guess would be. */
static inline int fits_readings(const dbal_learner *learner) {
    enum { TESTED = 512 };
    int wrong = 0;
    for (int i = 0; i < TESTED; i++) {
        dbal_rows row = dbal_rows_i16(readings[i], 1, SMALL_SEPARATOR_DIM);
        int32_t label;
        METERED(dbal_predict, learner, &row, &label);
        wrong += label != reading_label(readings[i]);
    }
    return wrong < (int)(TESTED - TESTED / world_classes) / 5;
}

static inline int names_culprits(const dbal_learner *learner) {
    size_t literals[SMALL_DISJUNCTION_MAX_LITERALS], count, right = 0;
    METERED(dbal_literals, learner, literals, SMALL_DISJUNCTION_MAX_LITERALS, &count);
    while (right < count && right < CULPRITS && literals[right] == culprits[right]) right++;
    return count == CULPRITS && right == CULPRITS;
}

#endif
