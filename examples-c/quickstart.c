/* Learns which of 10,000 sensor readings are faults, from as few answers as it can. */
#include <stdio.h>
#include <stdlib.h>

#include "dbal.h"

enum { ROWS = 10000, DIM = 4, MAX_LABELS = 1024 };

static float data[ROWS][DIM];
static uint64_t memory[DBAL_MEMORY_SIZE(DBAL_SEPARATOR, DIM, MAX_LABELS) / 8];

/* Stands in for the person or the experiment that gives a label. */
static int32_t label_of(size_t row) {
    const float *x = data[row];
    return 3 * x[0] - 2 * x[1] + x[2] > 120;
}

static void check(dbal_result result) {
    if (result < 0) {
        fprintf(stderr, "dbal: %s\n", dbal_result_message(result));
        exit(EXIT_FAILURE);
    }
}

/* Labels the rows that dbal asks for, or random ones, until it stops. */
static void learn(int at_random) {
    static int32_t predicted[ROWS];
    dbal_rows pool = dbal_rows_f32(&data[0][0], ROWS, DIM);
    dbal_config config;
    dbal_learner *learner;
    dbal_status status;
    dbal_result result;
    size_t row, wrong = 0;

    check(dbal_config_default(&config, DBAL_SEPARATOR, DIM));
    check(dbal_init(&config, memory, sizeof memory, &learner));
    check(dbal_set_pool(learner, &pool));

    while ((result = dbal_ask(learner, &row)) == DBAL_OK) {
        if (at_random) row = (size_t)rand() % ROWS;
        check(dbal_tell(learner, row, label_of(row)));
        check(dbal_get_status(learner, &status));
        if (!at_random && status.labels % 5 == 0)
            printf("%4u labels: diameter %.3f\n", (unsigned)status.labels, status.diameter);
    }
    check(result);

    check(dbal_get_status(learner, &status));
    check(dbal_predict(learner, &pool, predicted));
    for (row = 0; row < ROWS; row++) wrong += predicted[row] != label_of(row);
    printf("%s questions: %u labels, %.1f%% of rows wrong (%s)\n", at_random ? "random" : "dbal's",
           (unsigned)status.labels, 100.0 * (double)wrong / ROWS, dbal_result_message(result));
    if (status.poor_fit) puts("poor fit: do not trust this separator, and try DBAL_CURVE");
}

int main(void) {
    for (size_t row = 0; row < ROWS; row++)
        for (size_t k = 0; k < DIM; k++) data[row][k] = (float)(rand() % 1000) / 10;
    learn(0);
    learn(1);
    return 0;
}
