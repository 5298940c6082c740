/* A workload on the pool of readings. The file that includes this names its PROFILE and its
 * PROFILE_BYTES. */
#include "world.h"

static uint64_t memory[PROFILE_BYTES / 8];
const size_t workload_bytes = sizeof memory;

uint32_t workload_learn(uint32_t seed, int sliced, const dbal_learner **taught) {
    dbal_rows pool = dbal_rows_i16(readings[0], POOL_ROWS, SMALL_SEPARATOR_DIM);
    dbal_config config;
    dbal_learner *learner;
    uint32_t labels = 0;
    size_t row;

    METERED(PROFILE, &config);
    world_start(seed, config.classes);
    config.seed = seed;
    METERED(dbal_init, &config, memory, sizeof memory, &learner);
    METERED(dbal_set_pool, learner, &pool);
    if (sliced) work_in_steps(learner);
    for (; METERED(dbal_ask, learner, &row) == DBAL_OK; labels++)
        give_label(learner, row, with_noise(reading_label(readings[row])), sliced);
    *taught = learner;
    return labels;
}

int workload_succeeded(const dbal_learner *learner) { return fits_readings(learner); }
