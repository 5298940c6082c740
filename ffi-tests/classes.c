/* The classes that make a program smaller. */
#include "check.h"

enum { ROWS = 2000, DIM = 10, WORDS = 2000, SNAPSHOT_BYTES = 1 << 18 };

static uint8_t data[ROWS][DIM];
static int32_t labels[ROWS];
static dbal_rows pool;

static dbal_config config_of(const dbal_class *model) {
    dbal_config config;
    OK(dbal_config_default(&config, model, DIM));
    return config;
}

static dbal_learner *trained(const dbal_class *model) {
    dbal_config config = config_of(model);
    dbal_learner *learner = new_learner(&config, &pool);
    CHECK(run(learner, labels) == DBAL_CONVERGED);
    return learner;
}

static void check_accuracy(const dbal_learner *learner) {
    static int32_t predicted[ROWS];
    size_t wrong = 0;
    OK(dbal_predict(learner, &pool, predicted));
    for (size_t row = 0; row < ROWS; row++) wrong += predicted[row] != labels[row];
    CHECK(wrong < ROWS / 50);
}

static void predicts_as_the_learner(const dbal_class *learned, const dbal_class *reader,
                                    const dbal_class *other) {
    static int32_t predicted[2][ROWS];
    static float chances[2][ROWS];
    uint32_t words[WORDS];
    dbal_learner *learner = trained(learned);
    check_accuracy(learner);
    OK(dbal_export(learner, words, WORDS));
    OK(dbal_predict(learner, &pool, predicted[0]));
    OK(dbal_predict_proba(learner, &pool, chances[0]));
    OK(dbal_model_predict(reader, words, WORDS, &pool, predicted[1]));
    OK(dbal_model_predict_proba(reader, words, WORDS, &pool, chances[1]));
    for (size_t row = 0; row < ROWS; row++)
        CHECK(predicted[0][row] == predicted[1][row] && chances[0][row] == chances[1][row]);
    CHECK(dbal_model_predict(other, words, WORDS, &pool, predicted[1]) == DBAL_ERROR_WRONG_CLASS);
    free(learner);
}

static void goes_on_from_a_snapshot(const dbal_class *saver, const dbal_class *loader,
                                    const dbal_class *named) {
    static unsigned char snapshot[SNAPSHOT_BYTES];
    dbal_config config = config_of(loader);
    dbal_learner *saved = trained(saver), *loaded = new_learner(&config, &pool);
    size_t bytes;
    OK(dbal_save(saved, DBAL_SAVE_EVERYTHING, snapshot, sizeof snapshot, &bytes));
    OK(dbal_restore(loaded, snapshot, bytes));
    CHECK(status_of(loaded).labels == status_of(saved).labels);
    CHECK(run(loaded, labels) == DBAL_CONVERGED);
    check_accuracy(loaded);
    OK(dbal_config_from_snapshot(&config, snapshot, bytes));
    CHECK(config.model == named);
    free(saved);
    free(loaded);
}

static void a_small_separator_takes_less_memory(void) {
    dbal_config small = config_of(DBAL_SMALL_SEPARATOR), full = config_of(DBAL_SEPARATOR);
    size_t small_bytes, full_bytes;
    full.gram_labels = 0;
    OK(dbal_memory_size(&small, &small_bytes));
    OK(dbal_memory_size(&full, &full_bytes));
    CHECK(small_bytes + sizeof(double) * DIM * full.max_labels <= full_bytes);
}

static void cannot_learn(const dbal_class *exported) {
    static uint64_t memory[DBAL_MEMORY_SIZE(DBAL_SEPARATOR, DIM, 8) / 8];
    dbal_config config = config_of(DBAL_SEPARATOR);
    dbal_learner *learner;
    size_t bytes;
    CHECK(dbal_config_default(&config, exported, DIM) == DBAL_ERROR_WRONG_CLASS);
    CHECK(config.model == DBAL_SEPARATOR);
    config.model = exported;
    config.max_labels = 8;
    CHECK(dbal_memory_size(&config, &bytes) == DBAL_ERROR_WRONG_CLASS);
    CHECK(dbal_init(&config, memory, sizeof memory, &learner) == DBAL_ERROR_WRONG_CLASS);
}

int main(void) {
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t k = 0; k < DIM; k++) data[row][k] = next_random() % 3 == 0;
        labels[row] = data[row][2] || data[row][7];
    }
    pool = dbal_rows_u8(&data[0][0], ROWS, DIM);
    predicts_as_the_learner(DBAL_SEPARATOR, DBAL_EXPORTED_SEPARATOR, DBAL_EXPORTED_DISJUNCTION);
    predicts_as_the_learner(DBAL_SEPARATOR, DBAL_SMALL_SEPARATOR, DBAL_DISJUNCTION);
    predicts_as_the_learner(DBAL_SMALL_SEPARATOR, DBAL_EXPORTED_SEPARATOR, DBAL_DISJUNCTION);
    predicts_as_the_learner(DBAL_CURVE, DBAL_EXPORTED_CURVE, DBAL_EXPORTED_SEPARATOR);
    predicts_as_the_learner(DBAL_SMALL_CURVE, DBAL_CURVE, DBAL_SEPARATOR);
    predicts_as_the_learner(DBAL_DISJUNCTION, DBAL_EXPORTED_DISJUNCTION, DBAL_EXPORTED_SEPARATOR);
    goes_on_from_a_snapshot(DBAL_SEPARATOR, DBAL_SMALL_SEPARATOR, DBAL_SEPARATOR);
    goes_on_from_a_snapshot(DBAL_SMALL_SEPARATOR, DBAL_SEPARATOR, DBAL_SEPARATOR);
    goes_on_from_a_snapshot(DBAL_CURVE, DBAL_CURVE, DBAL_CURVE);
    goes_on_from_a_snapshot(DBAL_SMALL_CURVE, DBAL_SMALL_CURVE, DBAL_SMALL_MULTICLASS_CURVE);
    a_small_separator_takes_less_memory();
    cannot_learn(DBAL_EXPORTED_SEPARATOR);
    cannot_learn(DBAL_EXPORTED_CURVE);
    cannot_learn(DBAL_EXPORTED_DISJUNCTION);
    return 0;
}
