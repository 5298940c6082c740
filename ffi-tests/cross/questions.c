/* Learns with each class in the smallest board's memory, and prints the questions. Every machine
 * must print the same. */
#include "../check.h"

enum { ROWS = 128, DIM = 8 };

static uint8_t data[ROWS][DIM];
static uint64_t memory[1024];

static int32_t above_a_plane(const uint8_t *x) { return 2 * x[0] + x[1] > x[2] + x[3]; }

static int32_t either_of_two(const uint8_t *x) { return x[2] || x[5]; }

static void learn(dbal_config *config, int32_t (*label_of)(const uint8_t *)) {
    static int32_t predicted[ROWS];
    dbal_rows pool = dbal_rows_u8(&data[0][0], ROWS, DIM);
    dbal_learner *learner;
    dbal_result result;
    size_t row, wrong = 0;

    config->max_labels = 32;
    config->committee = 16;
    config->shortlist = 16;
    config->sample_rows = 64;
    config->gram_labels = 0;
    OK(dbal_init(config, memory, sizeof memory, &learner));
    OK(dbal_set_pool(learner, &pool));

    while ((result = dbal_ask(learner, &row)) == DBAL_OK) {
        OK(dbal_tell(learner, row, label_of(data[row])));
        printf("row %u, diameter %.9f\n", (unsigned)row, status_of(learner).diameter);
    }
    CHECK(result > 0);

    OK(dbal_predict(learner, &pool, predicted));
    for (row = 0; row < ROWS; row++) wrong += predicted[row] != label_of(data[row]);
    CHECK(wrong < ROWS / 10);
}

int main(void) {
    dbal_config config;
    for (size_t row = 0; row < ROWS; row++)
        for (size_t k = 0; k < DIM; k++) data[row][k] = next_random() % 3 == 0;

    OK(dbal_config_default(&config, DBAL_SEPARATOR, DIM));
    learn(&config, above_a_plane);
    OK(dbal_config_default(&config, DBAL_DISJUNCTION, DIM));
    learn(&config, either_of_two);
    return 0;
}
