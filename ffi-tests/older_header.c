/* A program whose dbal_config ends sooner gets the defaults for the rest. The struct is in a block
 * of its own size, so that Valgrind sees any byte that is touched beyond it. */
#include "check.h"

enum { ROWS = 1000, DIM = 3, SNAPSHOT_BYTES = 1 << 17 };

typedef struct {
    uint32_t struct_size, dim;
    uint64_t seed;
    const dbal_class *model;
    const dbal_source *source;
    float epsilon;
    uint32_t noise;
} older_config;

static float data[ROWS][DIM];
static int32_t labels[ROWS];
static unsigned char expected[SNAPSHOT_BYTES], snapshot[SNAPSHOT_BYTES];

/* The snapshot at the end of a run, which holds every setting and every question. */
static size_t learn(const dbal_config *config, unsigned char *saved) {
    dbal_rows pool = dbal_rows_f32(&data[0][0], ROWS, DIM);
    dbal_learner *learner = new_learner(config, &pool);
    size_t bytes;
    CHECK(run(learner, labels) == DBAL_CONVERGED);
    OK(dbal_save(learner, DBAL_SAVE_LABELS, saved, SNAPSHOT_BYTES, &bytes));
    free(learner);
    return bytes;
}

/* The sanitisers do not see inside the library, so there may also be `guard` bytes of junk. */
static void learn_with_an_older_header(size_t guard, size_t expected_bytes) {
    typedef older_config dbal_config;
    unsigned char *block = malloc(sizeof(dbal_config) + guard);
    dbal_config *config = (void *)block;
    CHECK(block != NULL);
    memset(block, 0xA5, sizeof *config + guard);

    OK(dbal_config_default((void *)config, DBAL_SEPARATOR, DIM));
    CHECK(config->struct_size == sizeof *config);
    config->epsilon = 0.03F;
    config->noise = DBAL_NOISE_NONE;
    CHECK(learn((void *)config, snapshot) == expected_bytes);
    CHECK(memcmp(snapshot, expected, expected_bytes) == 0);

    memset(config, 0, sizeof *config);
    OK(dbal_config_from_snapshot((void *)config, snapshot, expected_bytes));
    CHECK(config->struct_size == sizeof *config && config->model == DBAL_SEPARATOR);
    CHECK(config->epsilon == 0.03F && config->noise == DBAL_NOISE_NONE);

    for (size_t i = 0; i < guard; i++) CHECK(block[sizeof *config + i] == 0xA5);
    free(block);
}

int main(void) {
    dbal_config config;
    size_t bytes;
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t k = 0; k < DIM; k++) data[row][k] = (float)(next_random() % 100);
        labels[row] = data[row][0] + data[row][1] > 99.5F;
    }
    OK(dbal_config_default(&config, DBAL_SEPARATOR, DIM));
    config.epsilon = 0.03F;
    config.noise = DBAL_NOISE_NONE;
    bytes = learn(&config, expected);
    learn_with_an_older_header(0, bytes);
    learn_with_an_older_header(sizeof config, bytes);
    return 0;
}
