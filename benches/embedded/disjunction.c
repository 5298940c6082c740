/* The small disjunction, on a pool. */
#include "world.h"

static uint64_t memory[SMALL_DISJUNCTION_BYTES / 8];
const size_t workload_bytes = sizeof memory;

static int32_t holds_culprit(const uint8_t *items) {
    int32_t held = 0;
    for (int k = 0; k < CULPRITS; k++) held |= items[culprits[k] / 8] >> culprits[k] % 8 & 1;
    return held;
}

uint32_t workload_learn(uint32_t seed, int sliced, const dbal_learner **taught) {
    dbal_rows pool = dbal_rows_bits(item_sets[0], POOL_ROWS, SMALL_DISJUNCTION_DIM);
    dbal_config config;
    dbal_learner *learner;
    uint32_t labels = 0;
    size_t row;

    world_start(seed, 2);
    METERED(small_disjunction, &config);
    config.seed = seed;
    METERED(dbal_init, &config, memory, sizeof memory, &learner);
    METERED(dbal_set_pool, learner, &pool);
    if (sliced) work_in_steps(learner);
    for (; METERED(dbal_ask, learner, &row) == DBAL_OK; labels++)
        give_label(learner, row, with_noise(holds_culprit(item_sets[row])), sliced);
    *taught = learner;
    return labels;
}

int workload_succeeded(const dbal_learner *learner) {
    dbal_rows row = dbal_rows_bits(item_sets[0], 1, SMALL_DISJUNCTION_DIM);
    int32_t label;
    METERED(dbal_predict, learner, &row, &label);
    return label == holds_culprit(item_sets[0]) && names_culprits(learner);
}
