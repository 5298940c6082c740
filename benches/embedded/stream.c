/* The small separator, on a stream, with snapshots. */
#include "world.h"

enum { PAGE_BYTES = 256 };

static uint64_t memory[SMALL_STREAM_BYTES / 8];
const size_t workload_bytes = sizeof memory;

static uint8_t snapshot[2 * SMALL_STREAM_BYTES];

static int32_t append(void *context, const void *part, size_t bytes) {
    size_t *length = context;
    if (bytes > sizeof snapshot - *length) return 1;
    for (size_t i = 0; i < bytes; i++) snapshot[(*length)++] = ((const uint8_t *)part)[i];
    return 0;
}

static void save_and_restore(dbal_learner *learner) {
    uint8_t page[PAGE_BYTES];
    size_t length = 0;
    METERED(dbal_save_in_parts, learner, DBAL_SAVE_EVERYTHING, page, sizeof page, append, &length);
    METERED(dbal_restore, learner, snapshot, length);
}

uint32_t workload_learn(uint32_t seed, int sliced, const dbal_learner **taught) {
    dbal_config config;
    dbal_learner *learner;
    dbal_result result = DBAL_PASS;
    uint32_t labels = 0;

    world_start(seed, 2);
    METERED(small_stream, &config);
    config.seed = seed;
    METERED(dbal_init, &config, memory, sizeof memory, &learner);
    for (size_t time = 0; result == DBAL_OK || result == DBAL_PASS; time++) {
        const int16_t *reading = readings[time % POOL_ROWS];
        dbal_rows row = dbal_rows_i16(reading, 1, SMALL_SEPARATOR_DIM);
        size_t id;

        if (sliced) work_in_steps(learner);
        result = METERED(dbal_offer, learner, &row, &id);
        if (result == DBAL_OK) {
            give_label(learner, id, with_noise(reading_label(reading)), sliced);
            labels++;
        }
    }
    if (sliced) save_and_restore(learner);
    *taught = learner;
    return labels;
}

int workload_succeeded(const dbal_learner *learner) { return fits_readings(learner); }
