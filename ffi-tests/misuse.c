/* Each kind of bad input gets its own code and message, and changes nothing. */
#include <math.h>

#include "misuse.h"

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
        REFUSED(code, dbal_replace_pool(learner, &bad));                                           \
        REFUSED(code, dbal_add(learner, &bad, zeros, &out.size));                                  \
        REFUSED(code, dbal_estimate_diameter(learner, &bad, &out.interval));                       \
        REFUSED(code, dbal_predict(learner, &bad, out.labels));                                    \
    } while (0)

static int32_t give_up(void *context, const void *part, size_t bytes) {
    return context == NULL && part != NULL && bytes > 0;
}

static void bad_settings(void) {
    size_t bytes;
    OK(dbal_memory_size(&config, &bytes));
    REFUSED(DBAL_ERROR_MEMORY_TOO_SMALL, dbal_init(&config, memory, bytes - 1, &out.learner));
    REFUSED(DBAL_ERROR_MISALIGNED, dbal_init(&config, (char *)memory + 4, BYTES - 4, &out.learner));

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
    BAD_SETTING(DBAL_ERROR_CLASSES, classes, 1);
    BAD_SETTING(DBAL_ERROR_CLASSES, classes, DBAL_MAX_CLASSES + 1);
    REFUSED(DBAL_ERROR_EPSILON, dbal_set_epsilon(learner, 1));
}

/* A program that was built with a dbal.h that no version so far has had, whose configs have this
 * type. Each is in a block of its own size, so that Valgrind sees any byte that is touched beyond
 * it. */
#define WITH_CONFIGS_OF(type)                                                                      \
    do {                                                                                           \
        typedef type dbal_config;                                                                  \
        typedef type dbal_paper_config;                                                            \
        void *other = calloc(1, sizeof(type));                                                     \
        CHECK(other != NULL);                                                                      \
        REFUSED(DBAL_ERROR_CONFIG_SIZE, dbal_config_default(other, DBAL_SEPARATOR, DIM));          \
        REFUSED(DBAL_ERROR_CONFIG_SIZE,                                                            \
                dbal_config_from_snapshot(other, snapshot, sizeof snapshot));                      \
        REFUSED(DBAL_ERROR_CONFIG_SIZE, dbal_paper_config_default(other, DIM));                    \
        CHECK(*(uint32_t *)other == 0);                                                            \
        is_refused_with_its_size(other, sizeof(type));                                             \
        free(other);                                                                               \
    } while (0)

static void is_refused_with_its_size(void *other, uint32_t struct_size) {
    memcpy(other, &struct_size, sizeof struct_size);
    REFUSED(DBAL_ERROR_CONFIG_SIZE, dbal_memory_size(other, &out.size));
    REFUSED(DBAL_ERROR_CONFIG_SIZE, dbal_init(other, memory, BYTES, &out.learner));
    REFUSED(DBAL_ERROR_CONFIG_SIZE, dbal_paper_memory_size(other, &out.size));
    REFUSED(DBAL_ERROR_CONFIG_SIZE, dbal_paper_init(other, memory, BYTES, &out.paper));
}

static void another_header(void) {
    typedef struct {
        uint32_t fields[4];
    } too_short;
    typedef struct {
        dbal_config known;
        uint64_t added;
    } newer;
    dbal_config zeroed = {0};
    WITH_CONFIGS_OF(too_short);
    WITH_CONFIGS_OF(newer);
    is_refused_with_its_size(&zeroed, 0);
}

/* A size that would wrap round to a small one is refused. A capacity may be as large as it likes.
 */
static void sizes_that_overflow(void) {
    const size_t wraps_to_dim = SIZE_MAX / 2 + 1 + DIM;
    const dbal_rows too_wide = dbal_rows_f64(NULL, 0, SIZE_MAX),
                    wrapping = dbal_rows_f32(data[0], 2, wraps_to_dim);
    dbal_ballot ballot = {saved, SIZE_MAX / 8 + 2, 64};
    dbal_config wide;
    dbal_entry entry;
    size_t count;

    OK(dbal_config_default(&wide, DBAL_SEPARATOR, wraps_to_dim));
    REFUSED(DBAL_ERROR_DIM, dbal_memory_size(&wide, &out.size));
    REFUSED(DBAL_ERROR_DIM, dbal_check_rows(DBAL_SEPARATOR, &too_wide, &out.size, out.list));
    REFUSED(DBAL_ERROR_ROW_LAYOUT, dbal_predict(learner, &wrapping, out.labels));
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_tell(learner, SIZE_MAX / 2 + 1 + TOLD_ROW, 0));
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_estimate_split(learner, &pool, SIZE_MAX, &pool, &out.split));
    REFUSED(DBAL_ERROR_FEATURE_INDEX, dbal_twins(learner, SIZE_MAX, out.list, DIM, &out.size));
    REFUSED(DBAL_ERROR_TOO_MANY_ROWS, dbal_committee_diameter(&ballot, &out.interval));
    ballot.rows = 1;
    ballot.members = SIZE_MAX;
    REFUSED(DBAL_ERROR_VOTES, dbal_committee_diameter(&ballot, &out.interval));

    OK(dbal_entries(learner, &entry, SIZE_MAX, &count));
    CHECK(count == 1 && entry.index == TOLD_ROW);
}

/* fuzz/ tries calls in every order. These are the ones that come too soon. */
static void calls_out_of_order(void) {
    const size_t row = 0;
    OK(dbal_init(&config, memory, BYTES, &learner));
    remember();
    REFUSED(DBAL_ERROR_NO_POOL, dbal_ask(learner, &out.size));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_ask_batch(learner, out.list, DIM, &out.size));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_ask_audit(learner, out.list, DIM, &out.size));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_get_audit(learner, &out.audit));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_end_audit(learner));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_tell(learner, row, 1));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_record(learner, row, 1));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_tell_many(learner, &row, zeros, 1));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_add(learner, &pool, zeros, &out.size));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_skip(learner, row));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_forget(learner, row));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_work(learner, 1));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_suspects(learner, out.suspects, 1, &out.size));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_corrections(learner, out.corrections, 1, &out.size));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_twins(learner, 0, out.list, DIM, &out.size));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_estimate_diameter(learner, &pool, &out.interval));
    REFUSED(DBAL_ERROR_NO_POOL, dbal_votes(learner, &pool, out.votes, ROWS));

    /* Reads work at every moment, and undoing what was never done is no mistake. */
    OK(dbal_predict_proba(learner, &pool, out.chances));
    CHECK(out.chances[0] == 0.5F);
    OK(dbal_set_pool(learner, &pool));
    OK(dbal_forget(learner, row));
    OK(dbal_end_audit(learner));
    OK(dbal_get_audit(learner, &out.audit));
    CHECK(out.audit.rows == 0 && status_of(learner).entries == 0);
    set_up();
}

static void calls_for_another_source(void) {
    const dbal_rows one_row = dbal_rows_f32(data[0], 1, DIM);
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_offer(learner, &one_row, &out.size));
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_ask_trial(learner, out.items, DIM));

    config.source = DBAL_STREAM;
    config.max_labels = config.reservoir = 8;
    config.reservoir_format = DBAL_FORMAT_I16;
    OK(dbal_init(&config, memory, BYTES, &learner));
    remember();
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_set_pool(learner, &pool));
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_replace_pool(learner, &pool));
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_ask(learner, &out.size));
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_ask_batch(learner, out.list, DIM, &out.size));
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_ask_audit(learner, out.list, DIM, &out.size));
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_get_audit(learner, &out.audit));
    REFUSED(DBAL_ERROR_WRONG_SOURCE, dbal_end_audit(learner));
    REFUSED(DBAL_ERROR_NOT_ONE_ROW, dbal_offer(learner, &pool, &out.size));
    REFUSED(DBAL_ERROR_STREAM_FORMAT, dbal_offer(learner, &one_row, &out.size));
    REFUSED(DBAL_ERROR_UNKNOWN_ID, dbal_tell(learner, DBAL_FIRST_ID, 1));
    set_up();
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
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_tell(learner, ROWS, 1));
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_record(learner, SIZE_MAX, 1));
    REFUSED(DBAL_ERROR_LABEL, dbal_tell(learner, 1, 2));
    REFUSED(DBAL_ERROR_LABEL, dbal_record(learner, 1, -1));
    REFUSED(DBAL_ERROR_FEATURE_INDEX, dbal_twins(learner, DIM, out.list, DIM, &out.size));
    REFUSED(DBAL_ERROR_WRONG_CLASS, dbal_literals(learner, out.list, DIM, &out.size));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL, dbal_weights(learner, out.weights, DIM - 1, &out.bias));
    REFUSED(DBAL_ERROR_LABEL, dbal_class_weights(learner, 2, out.weights, DIM, &out.bias));
    REFUSED(DBAL_ERROR_LABEL, dbal_class_weights(learner, -1, out.weights, DIM, &out.bias));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL, dbal_labels_by_class(learner, out.list, 1, &out.size));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL, dbal_export(learner, out.words, 10));
    REFUSED(DBAL_ERROR_DAMAGED_MODEL,
            dbal_model_predict(DBAL_SEPARATOR, out.words, 200, &pool, out.labels));
}

static void bad_corrections(void) {
    const int32_t one_bad[] = {0, 2};
    const size_t rows[] = {1, 2}, one_past[] = {1, ROWS};
    const uint64_t stray_bit = 1U << 5, overlapping[] = {3, 2};
    const dbal_ballot ballot = {&stray_bit, 1, 5}, votes_twice = {overlapping, 1, 5};

    REFUSED(DBAL_ERROR_LABEL, dbal_tell_many(learner, rows, one_bad, 2));
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_tell_many(learner, one_past, zeros, 2));
    REFUSED(DBAL_LOG_FULL, dbal_add(learner, &pool, zeros, &out.size));
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_skip(learner, ROWS));
    REFUSED(DBAL_ERROR_ROW_INDEX, dbal_forget(learner, DBAL_FIRST_ID));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL, dbal_ask_batch(learner, out.list, 0, &out.size));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL, dbal_entries(learner, out.entries, 0, &out.size));
    REFUSED(DBAL_ERROR_VOTES, dbal_committee_diameter(&ballot, &out.interval));
    REFUSED(DBAL_ERROR_VOTES, dbal_multiclass_diameter(3, &votes_twice, &out.interval));
    REFUSED(DBAL_ERROR_CLASSES, dbal_multiclass_diameter(1, &votes_twice, &out.interval));
}

static void bad_snapshots(void) {
    unsigned char part[8];
    REFUSED(DBAL_ERROR_CONTENTS, dbal_snapshot_size(learner, 2, &out.size));
    REFUSED(DBAL_ERROR_OUTPUT_TOO_SMALL,
            dbal_save(learner, DBAL_SAVE_LABELS, out.words, 99, &out.size));
    REFUSED(DBAL_ERROR_DAMAGED_SNAPSHOT, dbal_restore(learner, out.words, 800));
    REFUSED(DBAL_ERROR_DAMAGED_SNAPSHOT, dbal_config_from_snapshot(&out.config, out.words, 800));
    REFUSED(DBAL_ERROR_DAMAGED_SNAPSHOT, dbal_snapshot_classes(learner, out.words, 800, &out.size));
    CHECK(dbal_save_in_parts(learner, DBAL_SAVE_LABELS, part, 8, give_up, NULL) ==
          DBAL_ERROR_WRITE_FAILED);
}

/* The ranges are those of the header: outcomes, errors, and errors in a setting. */
static int is_code(dbal_result code) {
    return (code <= DBAL_PASS && code >= DBAL_ERROR_NEEDS_MEMORY) ||
           (code <= DBAL_ERROR_DIM && code >= DBAL_ERROR_CLASSES);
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
    set_up();
    bad_settings();
    another_header();
    sizes_that_overflow();
    bad_rows();
    calls_out_of_order();
    calls_for_another_source();
    bad_calls();
    bad_corrections();
    bad_snapshots();
    each_code_has_its_own_message();
    return 0;
}
