/* released.sh compiles this with a release's dbal.h, and links it with today's library. */
#include "../check.h"

enum { ROWS = 5000, DIM = 4, SNAPSHOT_BYTES = 1 << 18 };

static float data[ROWS][DIM];
static int32_t labels[ROWS], predicted[ROWS];
static unsigned char snapshot[SNAPSHOT_BYTES];

int main(void) {
    dbal_rows pool = dbal_rows_f32(&data[0][0], ROWS, DIM);
    dbal_config config, saved;
    dbal_learner *learner;
    size_t bytes, wrong = 0;
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t k = 0; k < DIM; k++) data[row][k] = (float)(next_random() % 1000) / 10;
        labels[row] = 3 * data[row][0] - 2 * data[row][1] + data[row][2] > 120;
    }

    OK(dbal_config_default(&config, DBAL_SEPARATOR, DIM));
    config.max_labels = 300;
    config.max_items = 5;
    learner = new_learner(&config, &pool);
    CHECK(run(learner, labels) == DBAL_CONVERGED);
    OK(dbal_save(learner, DBAL_SAVE_EVERYTHING, snapshot, sizeof snapshot, &bytes));
    free(learner);

    OK(dbal_config_from_snapshot(&saved, snapshot, bytes));
    CHECK(saved.struct_size == sizeof saved && saved.max_labels == 300 && saved.max_items == 5);
    learner = new_learner(&saved, NULL);
    OK(dbal_restore(learner, snapshot, bytes));
    OK(dbal_predict(learner, &pool, predicted));
    for (size_t row = 0; row < ROWS; row++) wrong += predicted[row] != labels[row];
    CHECK(wrong < ROWS / 50);
    free(learner);
    return 0;
}
