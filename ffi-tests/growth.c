/* A log that grows in the caller's memory asks what a large one would. */
#include "check.h"

enum { ROWS = 500, DIM = 12, QUESTIONS = 40 };

static uint8_t data[ROWS][DIM];
static dbal_rows pool;

static int32_t label_of(size_t row) { return data[row][2] || data[row][7]; }

static dbal_learner *learner_of(const dbal_class *model, uint32_t max_labels) {
    dbal_config config;
    OK(dbal_config_default(&config, model, DIM));
    config.epsilon = 0;
    config.max_labels = max_labels;
    return new_learner(&config, &pool);
}

static uint32_t next_room(const dbal_learner *learner) {
    size_t bytes;
    uint32_t max_labels;
    OK(dbal_growth_size(learner, &bytes, &max_labels));
    return max_labels;
}

/* The new memory starts as junk, and the old is freed. */
static dbal_learner *grown(dbal_learner *learner) {
    dbal_learner *larger;
    size_t bytes;
    uint32_t max_labels;
    void *memory;
    OK(dbal_growth_size(learner, &bytes, &max_labels));
    memory = malloc(bytes);
    CHECK(memory != NULL);
    memset(memory, 0xA5, bytes);
    CHECK(dbal_grow(learner, memory, bytes - 1, &larger) == DBAL_ERROR_MEMORY_TOO_SMALL);
    OK(dbal_grow(learner, memory, bytes, &larger));
    free(learner);
    return larger;
}

static void growth_changes_no_question(const dbal_class *model) {
    dbal_learner *growing = learner_of(model, 2), *large = learner_of(model, 1000);
    int moves = 0;
    OK(dbal_allow_growth(growing));
    for (uint32_t labels = 0; labels < QUESTIONS; labels++) {
        size_t row, expected;
        dbal_result result = dbal_ask(large, &expected);
        CHECK(dbal_ask(growing, &row) == result);
        if (result != DBAL_OK) break;
        CHECK(row == expected);
        OK(dbal_tell(large, row, label_of(row)));
        result = dbal_tell(growing, row, label_of(row));
        if (result == DBAL_ERROR_NEEDS_MEMORY) {
            CHECK(status_of(growing).labels == labels);
            growing = grown(growing);
            moves++;
            result = dbal_tell(growing, row, label_of(row));
        }
        OK(result);
    }
    CHECK(moves >= 3 && status_of(growing).diameter == status_of(large).diameter);
    free(growing);
    free(large);
}

static void one_move_is_enough_for_any_call(void) {
    static const int32_t labels[ROWS];
    dbal_learner *learner = learner_of(DBAL_DISJUNCTION, 8);
    size_t id;
    OK(dbal_allow_growth(learner));
    CHECK(next_room(learner) == 8);
    CHECK(dbal_add(learner, &pool, labels, &id) == DBAL_ERROR_NEEDS_MEMORY);
    CHECK(status_of(learner).entries == 0 && next_room(learner) > ROWS);
    learner = grown(learner);
    OK(dbal_record_examples(learner, &pool, labels, &id));
    CHECK(status_of(learner).labels == ROWS);
    free(learner);
}

static void a_log_grows_only_when_allowed(void) {
    dbal_learner *learner = learner_of(DBAL_SEPARATOR, 1);
    OK(dbal_record(learner, 0, 0));
    CHECK(dbal_record(learner, 1, 0) == DBAL_LOG_FULL && next_room(learner) == 1);
    free(learner);
}

int main(void) {
    for (size_t row = 0; row < ROWS; row++)
        for (size_t k = 0; k < DIM; k++) data[row][k] = next_random() % 3 == 0;
    pool = dbal_rows_u8(&data[0][0], ROWS, DIM);
    growth_changes_no_question(DBAL_SEPARATOR);
    growth_changes_no_question(DBAL_SMALL_SEPARATOR);
    growth_changes_no_question(DBAL_DISJUNCTION);
    one_move_is_enough_for_any_call();
    a_log_grows_only_when_allowed();
    return 0;
}
