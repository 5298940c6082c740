/* Teaches a separator, unmetered, and runs exported.c on its model. */
#include "../../ffi-tests/check.h"
#include "world.h"

enum { MODEL_WORDS = 128, TESTED = 512 };

int main(void) {
    static uint64_t memory[SMALL_SEPARATOR_BYTES / 8];
    static uint32_t model[MODEL_WORDS];
    dbal_rows pool = dbal_rows_i16(readings[0], POOL_ROWS, SMALL_SEPARATOR_DIM);
    dbal_config config;
    dbal_learner *learner;
    size_t row;
    int wrong = 0;

    world_start(1, 2);
    CHECK(small_separator(&config) == DBAL_OK);
    CHECK(dbal_init(&config, memory, sizeof memory, &learner) == DBAL_OK);
    CHECK(dbal_set_pool(learner, &pool) == DBAL_OK);
    while (dbal_ask(learner, &row) == DBAL_OK)
        dbal_tell(learner, row, reading_label(readings[row]));
    CHECK(dbal_export(learner, model, MODEL_WORDS) == DBAL_OK);

    meter_calibrate();
    meter_watch_longest(1);
    for (int i = 0; i < TESTED; i++)
        wrong += classify(model, MODEL_WORDS, readings[i]) != reading_label(readings[i]);
    CHECK(wrong < TESTED / 10);
    puts("ram 0");
    meter_print();
    return 0;
}
