/* Learns when a machine is at fault from a stream of readings, asking about at most one in 200.
 * Halfway through, the machine is run under a load that it has not had before. */
#include <stdio.h>
#include <stdlib.h>

#include "dbal.h"

enum { READINGS = 200000, DIM = 3, MAX_LABELS = 200, RESERVOIR = 256, LAST = 10000 };

static uint64_t memory[(DBAL_MEMORY_SIZE(DBAL_SEPARATOR, DIM, MAX_LABELS) +
                        DBAL_RESERVOIR_SIZE(RESERVOIR, DIM * sizeof(int16_t))) /
                       8];

/* Heat, vibration and load. */
static void read_sensors(long time, int16_t *reading) {
    reading[0] = (int16_t)(rand() % 1000);
    reading[1] = (int16_t)(rand() % 1000);
    reading[2] = (int16_t)(rand() % 20 + (time < READINGS / 2 ? 0 : 400));
}

/* Stands in for the person who is asked. */
static int32_t is_fault(const int16_t *x) { return 2 * x[0] + x[1] + x[2] > 1800; }

static void check(dbal_result result) {
    if (result < 0) {
        fprintf(stderr, "dbal: %s\n", dbal_result_message(result));
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    dbal_config config;
    dbal_learner *learner;
    dbal_status status;
    int converged = 0, questions = 0, wrong = 0;

    check(dbal_config_default(&config, DBAL_SEPARATOR, DIM));
    config.source = DBAL_STREAM;
    config.rows_per_question = 200;
    config.allowance = 10;
    config.max_labels = MAX_LABELS;
    config.drop_oldest = 1;
    config.reservoir = RESERVOIR;
    config.reservoir_format = DBAL_FORMAT_I16;
    check(dbal_init(&config, memory, sizeof memory, &learner));

    for (long time = 0; time < READINGS; time++) {
        int16_t reading[DIM];
        dbal_rows row = dbal_rows_i16(reading, 1, DIM);
        dbal_result result;
        int32_t predicted;
        size_t id;

        if (time == READINGS / 2) printf("reading %ld: the load has moved\n", time);
        read_sensors(time, reading);
        check(dbal_predict(learner, &row, &predicted));
        wrong += time >= READINGS - LAST && predicted != is_fault(reading);

        check(result = dbal_offer(learner, &row, &id));
        if (result == DBAL_OK) {
            /* The answer could as well come much later: dbal keeps the row. */
            check(dbal_tell(learner, id, is_fault(reading)));
            questions++;
        }
        if (result == DBAL_CONVERGED && !converged)
            printf("reading %ld: converged, after %d questions\n", time, questions);
        converged = result == DBAL_CONVERGED;
    }
    printf("%d questions: %.1f%% of the last %d readings wrong\n", questions, 100.0 * wrong / LAST,
           LAST);
    check(dbal_get_status(learner, &status));
    if (status.poor_fit) puts("poor fit: do not trust this separator, and try DBAL_CURVE");
    return 0;
}
