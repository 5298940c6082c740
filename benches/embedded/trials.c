/* The small disjunction, with designed trials. */
#include "world.h"

static uint64_t memory[SMALL_DISJUNCTION_BYTES / 8];
const size_t workload_bytes = sizeof memory;

static int32_t holds_culprit(const uint8_t *items) {
    int32_t held = 0;
    for (int k = 0; k < CULPRITS; k++) held |= items[culprits[k]];
    return held;
}

uint32_t workload_learn(uint32_t seed, int sliced, const dbal_learner **taught) {
    uint8_t items[SMALL_DISJUNCTION_DIM] = {0};
    dbal_rows trial = dbal_rows_u8(items, 1, sizeof items);
    dbal_config config;
    dbal_learner *learner;
    uint32_t labels = 0;

    world_start(seed, 2);
    METERED(small_disjunction, &config);
    config.source = DBAL_TRIALS;
    config.seed = seed;
    METERED(dbal_init, &config, memory, sizeof memory, &learner);
    for (;; labels++) {
        int32_t failed;
        size_t id;

        if (sliced) work_in_steps(learner);
        if (METERED(dbal_ask_trial, learner, items, sizeof items) != DBAL_OK) break;
        failed = with_noise(holds_culprit(items));
        if (sliced)
            METERED(dbal_record_examples, learner, &trial, &failed, &id);
        else
            METERED(dbal_add, learner, &trial, &failed, &id);
    }
    *taught = learner;
    return labels;
}

int workload_succeeded(const dbal_learner *learner) { return names_culprits(learner); }
