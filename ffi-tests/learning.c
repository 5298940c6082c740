/* The main job through the C interface: both classes, every row format, and each outcome. */
#include "check.h"

enum { ROWS = 2000, DIM = 5, ITEMS = 70 };

static float as_f32[ROWS][DIM];
static int32_t truth[ROWS], predicted[ROWS];

static dbal_config defaults(const dbal_class *model, size_t dim) {
    dbal_config config = {0};
    OK(dbal_config_default(&config, model, dim));
    return config;
}

static size_t mistakes(const dbal_learner *learner, const dbal_rows *rows) {
    size_t wrong = 0;
    OK(dbal_predict(learner, rows, predicted));
    for (size_t row = 0; row < rows->count; row++) wrong += predicted[row] != truth[row];
    return wrong;
}

static void make_points(void) {
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t k = 0; k < DIM; k++) as_f32[row][k] = (float)(next_random() % 200);
        truth[row] = 2 * as_f32[row][0] - as_f32[row][3] > 120;
    }
}

static void every_format_learns_the_same_separator(void) {
    static double as_f64[ROWS][DIM];
    static int16_t as_i16[ROWS][DIM];
    static uint8_t as_u8[ROWS][DIM];
    static float by_column[DIM][ROWS], backwards[ROWS][DIM];
    dbal_config config = defaults(DBAL_SEPARATOR, DIM);
    dbal_rows pools[6];
    double first[DIM], weights[DIM], bias;

    for (size_t row = 0; row < ROWS; row++) {
        for (size_t k = 0; k < DIM; k++) {
            float value = as_f32[row][k];
            as_f64[row][k] = by_column[k][row] = backwards[ROWS - 1 - row][k] = value;
            as_i16[row][k] = as_u8[row][k] = (uint8_t)value;
        }
    }
    pools[0] = dbal_rows_f32(&as_f32[0][0], ROWS, DIM);
    pools[1] = dbal_rows_f64(&as_f64[0][0], ROWS, DIM);
    pools[2] = dbal_rows_i16(&as_i16[0][0], ROWS, DIM);
    pools[3] = dbal_rows_u8(&as_u8[0][0], ROWS, DIM);
    pools[4] = dbal_rows_f32(&by_column[0][0], ROWS, DIM);
    pools[4].row_stride = sizeof(float);
    pools[4].column_stride = sizeof by_column[0];
    pools[5] = dbal_rows_f32(backwards[ROWS - 1], ROWS, DIM);
    pools[5].row_stride *= -1;

    for (size_t i = 0; i < 6; i++) {
        dbal_learner *learner = new_learner(&config, &pools[i]);
        CHECK(run(learner, truth) == DBAL_CONVERGED);
        CHECK(status_of(learner).labels < 80 && mistakes(learner, &pools[i]) < ROWS / 50);
        OK(dbal_weights(learner, weights, DIM, &bias));
        CHECK(-bias / weights[0] > 50 && -bias / weights[0] < 70);
        if (i == 0) memcpy(first, weights, sizeof first);
        /* Doubles are centred more exactly, so they may round differently. */
        for (size_t k = 0; k < DIM && i != 1; k++) CHECK(weights[k] == first[k]);
        free(learner);
    }
}

static void an_exported_model_outlives_its_learner(void) {
    static float chances[ROWS], exported_chances[ROWS];
    static int32_t exported_labels[ROWS];
    dbal_config config = defaults(DBAL_SEPARATOR, DIM);
    dbal_rows pool = dbal_rows_f32(&as_f32[0][0], ROWS, DIM);
    dbal_learner *learner = new_learner(&config, &pool);
    uint32_t *words;
    size_t count;

    run(learner, truth);
    OK(dbal_predict(learner, &pool, predicted));
    OK(dbal_predict_proba(learner, &pool, chances));
    OK(dbal_export_size(learner, &count));
    words = malloc(count * sizeof *words);
    OK(dbal_export(learner, words, count));
    free(learner);

    OK(dbal_model_predict(DBAL_SEPARATOR, words, count, &pool, exported_labels));
    OK(dbal_model_predict_proba(DBAL_SEPARATOR, words, count, &pool, exported_chances));
    for (size_t row = 0; row < ROWS; row++) {
        CHECK(exported_labels[row] == predicted[row] && exported_chances[row] == chances[row]);
        CHECK((chances[row] > 0.5F) == predicted[row]);
    }
    CHECK(dbal_model_predict(DBAL_DISJUNCTION, words, count, &pool, predicted) ==
          DBAL_ERROR_WRONG_CLASS);
    CHECK(dbal_model_predict(DBAL_SEPARATOR, words, count - 1, &pool, predicted) ==
          DBAL_ERROR_DAMAGED_MODEL);
    free(words);
}

static void a_moved_learner_with_sliced_work_asks_the_same(void) {
    dbal_config config = defaults(DBAL_SEPARATOR, DIM);
    dbal_rows pool = dbal_rows_f32(&as_f32[0][0], ROWS, DIM);
    dbal_learner *whole = new_learner(&config, &pool), *sliced = new_learner(&config, &pool);
    size_t bytes, row, same_row, calls = 0;

    OK(dbal_memory_size(&config, &bytes));
    for (int round = 0; round < 12; round++) {
        dbal_learner *moved = malloc(bytes);
        CHECK(moved != NULL);
        memcpy(moved, sliced, bytes);
        free(sliced);
        sliced = moved;

        while (dbal_work(sliced, 3) == DBAL_MORE_WORK) calls++;
        OK(dbal_ask(whole, &row));
        OK(dbal_ask(sliced, &same_row));
        CHECK(row == same_row);
        OK(dbal_tell(whole, row, truth[row]));
        OK(dbal_record(sliced, row, truth[row]));
    }
    CHECK(calls > 100);
    free(whole);
    free(sliced);
}

static void a_full_log_and_a_used_up_pool_still_predict(void) {
    dbal_config config = defaults(DBAL_SEPARATOR, DIM);
    dbal_rows pool = dbal_rows_f32(&as_f32[0][0], ROWS, DIM), few = pool;
    dbal_learner *learner;
    size_t row = 0;

    config.max_labels = 20;
    learner = new_learner(&config, &pool);
    CHECK(run(learner, truth) == DBAL_LOG_FULL);
    while (dbal_tell(learner, row, truth[row]) == DBAL_OK) row++;
    CHECK(dbal_tell(learner, row, truth[row]) == DBAL_LOG_FULL);
    CHECK(status_of(learner).labels == 20 && mistakes(learner, &pool) < ROWS / 8);
    free(learner);

    few.count = 15;
    learner = new_learner(&config, &few);
    OK(dbal_set_epsilon(learner, 0));
    CHECK(run(learner, truth) == DBAL_POOL_USED_UP);
    CHECK(status_of(learner).labels == 15 && mistakes(learner, &few) < 3);
    free(learner);
}

static void a_contradiction_ends_when_it_is_corrected(void) {
    static const float line[] = {1, 2, 3, 4};
    dbal_config config = defaults(DBAL_SEPARATOR, 1);
    dbal_rows pool = dbal_rows_f32(line, 4, 1);
    dbal_learner *learner;
    size_t row;

    config.noise = DBAL_NOISE_NONE;
    learner = new_learner(&config, &pool);
    OK(dbal_tell(learner, 0, 1));
    OK(dbal_tell(learner, 3, 1));
    CHECK(dbal_tell(learner, 1, 0) == DBAL_CONTRADICTION);
    CHECK(dbal_ask(learner, &row) == DBAL_CONTRADICTION);
    CHECK(status_of(learner).conflict == 1 && status_of(learner).poor_fit);
    OK(dbal_tell(learner, 0, 0));
    OK(dbal_ask(learner, &row));
    CHECK(row == 2 && status_of(learner).conflict == DBAL_NO_ROW);
    free(learner);
}

static void packed_bits_give_the_culprits_and_their_twins(void) {
    static uint8_t bits[ROWS][(ITEMS + 7) / 8];
    dbal_config config = defaults(DBAL_DISJUNCTION, ITEMS);
    dbal_rows pool = dbal_rows_bits(&bits[0][0], ROWS, ITEMS);
    dbal_learner *learner;
    size_t found[DBAL_MAX_LITERALS], twin, count;

    for (size_t row = 0; row < ROWS; row++) {
        uint8_t *x = bits[row];
        /* This also sets the two spare bits, which must be ignored. Item 9 copies item 3. */
        for (size_t i = 0; i < sizeof bits[0]; i++) {
            uint32_t random = next_random();
            x[i] = (uint8_t)(random & random >> 8);
        }
        x[1] = (uint8_t)((x[1] & ~2) | (x[0] >> 2 & 2));
        truth[row] = (x[0] >> 3 & 1) | (x[8] >> 5 & 1);
    }
    learner = new_learner(&config, &pool);
    CHECK(run(learner, truth) == DBAL_CONVERGED && mistakes(learner, &pool) == 0);
    OK(dbal_literals(learner, found, DBAL_MAX_LITERALS, &count));
    CHECK(count == 2 && (found[0] == 3 || found[0] == 9) && found[1] == 69);
    OK(dbal_twins(learner, found[0], &twin, 1, &count));
    CHECK(count == 1 && found[0] + twin == 3 + 9);
    CHECK(dbal_literals(learner, found, 1, &count) == DBAL_ERROR_OUTPUT_TOO_SMALL);
    free(learner);

    memset(truth, 0, sizeof truth);
    learner = new_learner(&config, &pool);
    CHECK(run(learner, truth) == DBAL_ONE_CLASS && status_of(learner).labels == 459);
    free(learner);
}

int main(void) {
    make_points();
    every_format_learns_the_same_separator();
    an_exported_model_outlives_its_learner();
    a_moved_learner_with_sliced_work_asks_the_same();
    a_full_log_and_a_used_up_pool_still_predict();
    a_contradiction_ends_when_it_is_corrected();
    packed_bits_give_the_culprits_and_their_twins();
    return 0;
}
