/* Each kind of bad input gets its own code and message, and changes nothing. */
#include <math.h>

#include "check.h"

enum { ROWS = 50, DIM = 3, BYTES = DBAL_MEMORY_SIZE(DBAL_SEPARATOR, DIM, 32) };

static float data[ROWS][DIM];
static dbal_config config;
static dbal_rows pool;
static dbal_learner *learner;
static uint64_t memory[BYTES / 8], saved[BYTES / 8];

/* Everything that a call might write. */
static struct {
    dbal_learner *learner;
    dbal_status status;
    size_t size, list[DIM];
    int32_t labels[ROWS];
    float chances[ROWS];
    double weights[DIM], bias;
    uint32_t words[200];
    uint8_t items[DIM];
    dbal_entry entries[1];
    dbal_suspect suspects[1];
    dbal_audit audit;
    dbal_interval interval;
    dbal_config config;
} out;
static unsigned char untouched[sizeof out];

static int nothing_changed(void) {
    return !memcmp(memory, saved, BYTES) && !memcmp((unsigned char *)&out, untouched, sizeof out);
}

#define REFUSED(code, call) CHECK((call) == (code) && nothing_changed())

#define BAD_SETTING(code, field, value)                                                            \
    do {                                                                                           \
        dbal_config bad = config;                                                                  \
        bad.field = (value);                                                                       \
        REFUSED(code, dbal_memory_size(&bad, &out.size));                                          \
        REFUSED(code, dbal_init(&bad, memory, BYTES, &out.learner));                               \
    } while (0)

#define BAD_ROWS(code, field, value)                                                               \
    do {                                                                                           \
        dbal_rows bad = pool;                                                                      \
        bad.field = (value);                                                                       \
        REFUSED(code, dbal_set_pool(learner, &bad));                                               \
        REFUSED(code, dbal_predict(learner, &bad, out.labels));                                    \
    } while (0)

static int32_t give_up(void *context, const void *part, size_t bytes) {
    return context == NULL && part != NULL && bytes > 0;
}

static void every_call_refuses(dbal_learner *handle, dbal_result code) {
    CHECK(dbal_set_pool(handle, &pool) == code);
    CHECK(dbal_ask(handle, &out.size) == code);
    CHECK(dbal_tell(handle, 0, 0) == code);
    CHECK(dbal_record(handle, 0, 0) == code);
    CHECK(dbal_work(handle, 1) == code);
    CHECK(dbal_set_epsilon(handle, 0.1F) == code);
    CHECK(dbal_get_status(handle, &out.status) == code);
    CHECK(dbal_predict(handle, &pool, out.labels) == code);
    CHECK(dbal_predict_proba(handle, &pool, out.chances) == code);
    CHECK(dbal_weights(handle, out.weights, DIM, &out.bias) == code);
    CHECK(dbal_literals(handle, out.list, DIM, &out.size) == code);
    CHECK(dbal_twins(handle, 0, out.list, DIM, &out.size) == code);
    CHECK(dbal_export_size(handle, &out.size) == code);
    CHECK(dbal_export(handle, out.words, 200) == code);
    CHECK(dbal_replace_pool(handle, &pool) == code);
    CHECK(dbal_ask_batch(handle, out.list, DIM, &out.size) == code);
    CHECK(dbal_offer(handle, &pool, &out.size) == code);
    CHECK(dbal_ask_trial(handle, out.items, DIM) == code);
    CHECK(dbal_tell_many(handle, out.list, out.labels, 1) == code);
    CHECK(dbal_skip(handle, 0) == code);
    CHECK(dbal_forget(handle, 0) == code);
    CHECK(dbal_add(handle, &pool, out.labels, &out.size) == code);
    CHECK(dbal_record_examples(handle, &pool, out.labels, &out.size) == code);
    CHECK(dbal_entries(handle, out.entries, 1, &out.size) == code);
    CHECK(dbal_suspects(handle, out.suspects, 1, &out.size) == code);
    CHECK(dbal_ask_audit(handle, out.list, DIM, &out.size) == code);
    CHECK(dbal_get_audit(handle, &out.audit) == code);
    CHECK(dbal_end_audit(handle) == code);
    CHECK(dbal_snapshot_size(handle, DBAL_SAVE_LABELS, &out.size) == code);
    CHECK(dbal_save(handle, DBAL_SAVE_LABELS, out.words, 800, &out.size) == code);
    CHECK(dbal_save_in_parts(handle, DBAL_SAVE_LABELS, out.words, 8, give_up, NULL) == code);
    CHECK(dbal_restore(handle, out.words, 800) == code);
    CHECK(nothing_changed());
}

static void bad_handles(void) {
    static uint64_t junk[128];
    every_call_refuses(NULL, DBAL_ERROR_NULL);
    every_call_refuses((dbal_learner *)junk, DBAL_ERROR_HANDLE);
    memset(junk, 0xA5, sizeof junk);
    every_call_refuses((dbal_learner *)junk, DBAL_ERROR_HANDLE);
    every_call_refuses((dbal_learner *)((char *)memory + 1), DBAL_ERROR_MISALIGNED);
}

static void null_arguments(void) {
    dbal_config other;
    REFUSED(DBAL_ERROR_NULL, dbal_config_default(NULL, DBAL_SEPARATOR, DIM));
    REFUSED(DBAL_ERROR_NULL, dbal_config_default(&other, NULL, DIM));
    REFUSED(DBAL_ERROR_NULL, dbal_memory_size(NULL, &out.size));
    REFUSED(DBAL_ERROR_NULL, dbal_memory_size(&config, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_init(NULL, memory, BYTES, &out.learner));
    REFUSED(DBAL_ERROR_NULL, dbal_init(&config, NULL, BYTES, &out.learner));
    REFUSED(DBAL_ERROR_NULL, dbal_init(&config, memory, BYTES, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_set_pool(learner, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_ask(learner, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_get_status(learner, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_predict(learner, NULL, out.labels));
    REFUSED(DBAL_ERROR_NULL, dbal_predict(learner, &pool, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_predict_proba(learner, &pool, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_weights(learner, NULL, DIM, &out.bias));
    REFUSED(DBAL_ERROR_NULL, dbal_weights(learner, out.weights, DIM, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_twins(learner, 0, NULL, DIM, &out.size));
    REFUSED(DBAL_ERROR_NULL, dbal_twins(learner, 0, out.list, DIM, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_export_size(learner, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_export(learner, NULL, 200));
    REFUSED(DBAL_ERROR_NULL, dbal_model_predict(NULL, out.words, 200, &pool, out.labels));
    REFUSED(DBAL_ERROR_NULL, dbal_model_predict(DBAL_SEPARATOR, NULL, 200, &pool, out.labels));
    REFUSED(DBAL_ERROR_NULL, dbal_check_rows(DBAL_SEPARATOR, &pool, NULL, &out.size));
    REFUSED(DBAL_ERROR_NULL, dbal_ask_batch(learner, NULL, 1, &out.size));
    REFUSED(DBAL_ERROR_NULL, dbal_ask_batch(learner, out.list, 1, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_ask_audit(learner, out.list, 1, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_add(learner, &pool, NULL, &out.size));
    REFUSED(DBAL_ERROR_NULL, dbal_tell_many(learner, NULL, out.labels, 1));
    REFUSED(DBAL_ERROR_NULL, dbal_save(learner, DBAL_SAVE_LABELS, out.words, 800, NULL));
    REFUSED(DBAL_ERROR_NULL,
            dbal_save_in_parts(learner, DBAL_SAVE_LABELS, out.words, 8, NULL, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_restore(learner, NULL, 800));
    REFUSED(DBAL_ERROR_NULL, dbal_committee_diameter(NULL, &out.interval));
}

static void bad_settings(void) {
    size_t bytes;
    OK(dbal_memory_size(&config, &bytes));
    REFUSED(DBAL_ERROR_MEMORY_TOO_SMALL, dbal_init(&config, memory, bytes - 1, &out.learner));
    REFUSED(DBAL_ERROR_MISALIGNED, dbal_init(&config, (char *)memory + 4, BYTES - 4, &out.learner));

    BAD_SETTING(DBAL_ERROR_CONFIG_SIZE, struct_size, sizeof config - 4);
    BAD_SETTING(DBAL_ERROR_CONFIG_SIZE, struct_size, sizeof config + 4);
    BAD_SETTING(DBAL_ERROR_NULL, model, NULL);
    BAD_SETTING(DBAL_ERROR_DIM, dim, 0);
    BAD_SETTING(DBAL_ERROR_DIM, dim, DBAL_MAX_DIM + 1);
    BAD_SETTING(DBAL_ERROR_EPSILON, epsilon, -0.1F);
    BAD_SETTING(DBAL_ERROR_EPSILON, epsilon, NAN);
    BAD_SETTING(DBAL_ERROR_NOISE, noise, 7);
    BAD_SETTING(DBAL_ERROR_MAX_LITERALS, max_literals, DBAL_MAX_LITERALS + 1);
    BAD_SETTING(DBAL_ERROR_LITERALS, literals, DIM + 1);
    BAD_SETTING(DBAL_ERROR_MAX_LABELS, max_labels, 0);
    BAD_SETTING(DBAL_ERROR_MAX_LABELS, max_labels, DBAL_MAX_LABELS + 1);
    BAD_SETTING(DBAL_ERROR_COMMITTEE, committee, 12);
    BAD_SETTING(DBAL_ERROR_COMMITTEE, committee, DBAL_MAX_COMMITTEE + 8);
    BAD_SETTING(DBAL_ERROR_SHORTLIST, shortlist, 0);
    BAD_SETTING(DBAL_ERROR_SAMPLE_ROWS, sample_rows, 0);
    BAD_SETTING(DBAL_ERROR_SCAN_ROWS, scan_rows, 0);
    BAD_SETTING(DBAL_ERROR_BOUNCES, bounces, 0);
    BAD_SETTING(DBAL_ERROR_GRAM_LABELS, gram_labels, DBAL_MAX_GRAM_LABELS + 1);
    BAD_SETTING(DBAL_ERROR_NULL, source, NULL);
    BAD_SETTING(DBAL_ERROR_SOURCE, source, DBAL_TRIALS);
    BAD_SETTING(DBAL_ERROR_RESERVOIR, reservoir, DBAL_MAX_RESERVOIR + 1);
    BAD_SETTING(DBAL_ERROR_FORMAT, reservoir_format, 6);
    BAD_SETTING(DBAL_ERROR_ROWS_PER_QUESTION, rows_per_question, 0);
    BAD_SETTING(DBAL_ERROR_ALLOWANCE, allowance, UINT32_MAX);
    BAD_SETTING(DBAL_ERROR_DROP_OLDEST, drop_oldest, 1);
    BAD_SETTING(DBAL_ERROR_MAX_ITEMS, max_items, DBAL_MAX_DIM + 1);
    REFUSED(DBAL_ERROR_EPSILON, dbal_set_epsilon(learner, 1));
}

static void bad_rows(void) {
    static float copy[ROWS][DIM];
    const float bad_values[] = {NAN, INFINITY, -INFINITY, 2e30F};
    dbal_rows other = pool;
    size_t row, column;

    BAD_ROWS(DBAL_ERROR_NULL, data, NULL);
    BAD_ROWS(DBAL_ERROR_FORMAT, format, 0);
    BAD_ROWS(DBAL_ERROR_DIM_MISMATCH, dim, DIM - 1);
    BAD_ROWS(DBAL_ERROR_TOO_MANY_ROWS, count, SIZE_MAX);
    BAD_ROWS(DBAL_ERROR_ROW_LAYOUT, row_stride, PTRDIFF_MAX);
    BAD_ROWS(DBAL_ERROR_ROW_LAYOUT, column_stride, PTRDIFF_MIN);

    memcpy(copy, data, sizeof data);
    other.data = copy;
    for (size_t i = 0; i < 4; i++) {
        copy[41][2] = bad_values[i];
        BAD_ROWS(DBAL_ERROR_NOT_FINITE, data, copy);
        CHECK(dbal_check_rows(DBAL_SEPARATOR, &other, &row, &column) == DBAL_ERROR_NOT_FINITE);
        CHECK(row == 41 && column == 2);
    }
    CHECK(dbal_check_rows(DBAL_DISJUNCTION, &pool, &row, &column) == DBAL_ERROR_NOT_BINARY);
    other.count = 0;
    REFUSED(DBAL_ERROR_EMPTY_POOL, dbal_set_pool(learner, &other));
}

static void bad_calls(void) {
    dbal_learner *no_pool = new_learner(&config, NULL);
    REFUSED(DBAL_ERROR_NO_POOL, dbal_ask(no_pool, &out.size));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_tell(no_pool, 0, 1));
    free(no_pool);

    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_tell(learner, ROWS, 1));
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_record(learner, SIZE_MAX, 1));
    REFUSED(DBAL_ERROR_LABEL, dbal_tell(learner, 1, 2));
    REFUSED(DBAL_ERROR_LABEL, dbal_record(learner, 1, -1));
    REFUSED(DBAL_ERROR_FEATURE_INDEX, dbal_twins(learner, DIM, out.list, DIM, &out.size));
    REFUSED(DBAL_ERROR_WRONG_CLASS, dbal_literals(learner, out.list, DIM, &out.size));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL, dbal_weights(learner, out.weights, DIM - 1, &out.bias));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL, dbal_export(learner, out.words, 10));
    REFUSED(DBAL_ERROR_DAMAGED_MODEL,
            dbal_model_predict(DBAL_SEPARATOR, out.words, 200, &pool, out.labels));
}

static void bad_corrections(void) {
    static const int32_t zeros[ROWS], one_bad[] = {0, 2};
    const size_t rows[] = {1, 2}, one_past[] = {1, ROWS};
    const uint64_t stray_bit = 1U << 5;
    const dbal_ballot ballot = {&stray_bit, 1, 5};

    REFUSED(DBAL_ERROR_LABEL, dbal_tell_many(learner, rows, one_bad, 2));
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_tell_many(learner, one_past, zeros, 2));
    REFUSED(DBAL_LOG_FULL, dbal_add(learner, &pool, zeros, &out.size));
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_skip(learner, ROWS));
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_forget(learner, DBAL_FIRST_ID));
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_offer(learner, &pool, &out.size));
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_ask_trial(learner, out.items, DIM));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL, dbal_ask_batch(learner, out.list, 0, &out.size));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL, dbal_entries(learner, out.entries, 0, &out.size));
    REFUSED(DBAL_ERROR_VOTES, dbal_committee_diameter(&ballot, &out.interval));
}

static void bad_snapshots(void) {
    unsigned char part[8];
    REFUSED(DBAL_ERROR_CONTENTS, dbal_snapshot_size(learner, 2, &out.size));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL,
            dbal_save(learner, DBAL_SAVE_LABELS, out.words, 99, &out.size));
    REFUSED(DBAL_ERROR_DAMAGED_SNAPSHOT, dbal_restore(learner, out.words, 800));
    REFUSED(DBAL_ERROR_DAMAGED_SNAPSHOT, dbal_config_from_snapshot(&out.config, out.words, 800));
    CHECK(dbal_save_in_parts(learner, DBAL_SAVE_LABELS, part, 8, give_up, NULL) ==
          DBAL_ERROR_WRITE_FAILED);
}

/* The ranges are those of the header: outcomes, errors, and errors in a setting. */
static int is_code(dbal_result code) {
    return (code <= DBAL_PASS && code >= DBAL_ERROR_CONTENTS) ||
           (code <= DBAL_ERROR_DIM && code >= DBAL_ERROR_MAX_ITEMS);
}

static void each_code_has_its_own_message(void) {
    for (dbal_result code = -150; code < 50; code++) {
        const char *message = dbal_result_message(code);
        CHECK(is_code(code) == (strstr(message, "unknown") == NULL));
        for (dbal_result other = -150; other < code && is_code(code); other++)
            CHECK(strcmp(message, dbal_result_message(other)) != 0);
    }
}

int main(void) {
    for (size_t row = 0; row < ROWS; row++)
        for (size_t k = 0; k < DIM; k++) data[row][k] = (float)(next_random() % 100);
    pool = dbal_rows_f32(&data[0][0], ROWS, DIM);
    OK(dbal_config_default(&config, DBAL_SEPARATOR, DIM));
    config.max_labels = 32;
    OK(dbal_init(&config, memory, BYTES, &learner));
    OK(dbal_set_pool(learner, &pool));
    OK(dbal_tell(learner, 7, 1));
    memcpy(saved, memory, BYTES);
    memset(&out, 0x5A, sizeof out);
    memset(untouched, 0x5A, sizeof out);

    bad_handles();
    null_arguments();
    bad_settings();
    bad_rows();
    bad_calls();
    bad_corrections();
    bad_snapshots();
    each_code_has_its_own_message();
    return 0;
}
