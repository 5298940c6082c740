/* At each limit of the header dbal works, and just past it the call is refused. The process caps
 * its own memory and CPU time, so a call that is greedy or slow ends it. --thorough adds the slow
 * ones. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): POSIX names it */
#include <sys/resource.h>

#include "../check.h"

static void cap(int resource, rlim_t most) {
    struct rlimit limit;
    CHECK(getrlimit(resource, &limit) == 0);
    limit.rlim_cur = most;
    CHECK(setrlimit(resource, &limit) == 0);
}

static dbal_config small_config(const dbal_class *model, size_t dim) {
    dbal_config config;
    OK(dbal_config_default(&config, model, dim));
    config.committee = 8;
    config.max_labels = 64;
    return config;
}

static uint8_t *random_bytes(size_t count) {
    uint8_t *bytes = malloc(count);
    CHECK(bytes != NULL);
    for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)next_random();
    return bytes;
}

static void is_refused(dbal_result result, dbal_result code, long limit) {
    char number[24];
    snprintf(number, sizeof number, "%ld", limit);
    CHECK(result == code && strstr(dbal_result_message(result), number) != NULL);
}

/* Raises a setting of `config` to its limit, where it then stays. */
#define LIMIT(field, limit, step, code)                                                            \
    do {                                                                                           \
        config.field = (limit) + (step);                                                           \
        is_refused(dbal_init(&config, memory, sizeof memory, &learner), code, limit);              \
        config.field = UINT32_MAX;                                                                 \
        is_refused(dbal_memory_size(&config, &bytes), code, limit);                                \
        config.field = (limit);                                                                    \
        OK(dbal_memory_size(&config, &bytes));                                                     \
    } while (0)

static void past_the_limits(const dbal_class *model) {
    static uint64_t memory[1024];
    dbal_config config = small_config(model, 1);
    dbal_rows too_many = dbal_rows_u8((uint8_t *)memory, (size_t)DBAL_MAX_ROWS + 1, 1);
    dbal_learner *learner = new_learner(&config, NULL);
    int32_t label;
    size_t bytes;

    is_refused(dbal_set_pool(learner, &too_many), DBAL_ERROR_TOO_MANY_ROWS, DBAL_MAX_ROWS);
    is_refused(dbal_predict(learner, &too_many, &label), DBAL_ERROR_TOO_MANY_ROWS, DBAL_MAX_ROWS);
    free(learner);

    config.source = DBAL_STREAM;
    LIMIT(dim, DBAL_MAX_DIM, 1, DBAL_ERROR_DIM);
    LIMIT(max_labels, DBAL_MAX_LABELS, 1, DBAL_ERROR_MAX_LABELS);
    LIMIT(committee, DBAL_MAX_COMMITTEE, 8, DBAL_ERROR_COMMITTEE);
    LIMIT(max_literals, DBAL_MAX_LITERALS, 1, DBAL_ERROR_MAX_LITERALS);
    LIMIT(shortlist, DBAL_MAX_SHORTLIST, 1, DBAL_ERROR_SHORTLIST);
    LIMIT(sample_rows, DBAL_MAX_ROWS_A_ROUND, 1, DBAL_ERROR_SAMPLE_ROWS);
    LIMIT(scan_rows, DBAL_MAX_ROWS_A_ROUND, 1, DBAL_ERROR_SCAN_ROWS);
    LIMIT(bounces, DBAL_MAX_BOUNCES, 1, DBAL_ERROR_BOUNCES);
    LIMIT(gram_labels, DBAL_MAX_GRAM_LABELS, 1, DBAL_ERROR_GRAM_LABELS);
    LIMIT(reservoir, DBAL_MAX_RESERVOIR, 1, DBAL_ERROR_RESERVOIR);

    /* With all at their limits the size has not wrapped round: it covers the reservoir. */
    CHECK(bytes > 8ULL * DBAL_MAX_RESERVOIR * DBAL_MAX_DIM);
    CHECK(dbal_init(&config, memory, sizeof memory, &learner) == DBAL_ERROR_MEMORY_TOO_SMALL);
}

/* Four rows that differ only in the last feature, which must be found to be the cause. */
static void the_most_features(const dbal_class *model) {
    enum { WIDTH = DBAL_MAX_DIM / 8 };
    static uint8_t bits[4][WIDTH];
    static const int32_t labels[] = {0, 1, 0, 1};
    const dbal_rows pool = dbal_rows_bits(bits[0], 4, DBAL_MAX_DIM);
    dbal_config config = small_config(model, DBAL_MAX_DIM);
    dbal_learner *learner;
    int32_t predicted[4];
    size_t row;

    bits[1][WIDTH - 1] = bits[3][WIDTH - 1] = 0x80;
    config.max_labels = 4;
    config.max_literals = 1;
    config.noise = DBAL_NOISE_NONE;
    learner = new_learner(&config, &pool);
    OK(dbal_ask(learner, &row));
    OK(dbal_record(learner, row, labels[row]));
    OK(dbal_tell(learner, row ^ 1, labels[row ^ 1]));
    OK(dbal_predict(learner, &pool, predicted));
    CHECK(memcmp(predicted, labels, sizeof labels) == 0);
    free(learner);
}

/* The rows below are one byte of eight features, of which the top one gives the label. */
static int32_t label_of(uint8_t row) { return row >> 7; }

static void knows_the_rule(const dbal_learner *learner) {
    int wrong = 0;
    for (int value = 0; value < 256; value++) {
        const uint8_t row = (uint8_t)value;
        const dbal_rows rows = dbal_rows_bits(&row, 1, 8);
        int32_t label;
        OK(dbal_predict(learner, &rows, &label));
        wrong += label != label_of(row);
    }
    CHECK(wrong <= 12);
}

static void converges(dbal_config config, size_t rows) {
    uint8_t *data = random_bytes(rows);
    const dbal_rows pool = dbal_rows_bits(data, rows, 8);
    dbal_learner *learner;
    size_t row = rows - 1;

    config.max_labels = 1024;
    learner = new_learner(&config, &pool);
    CHECK(dbal_tell(learner, rows, 0) == DBAL_ERROR_ROW_INDEX);
    do OK(dbal_tell(learner, row, label_of(data[row])));
    while (dbal_ask(learner, &row) == DBAL_OK);
    CHECK(status_of(learner).state == DBAL_CONVERGED);
    knows_the_rule(learner);
    free(learner);
    free(data);
}

static void the_most_members(const dbal_class *model) {
    dbal_config config = small_config(model, 8);
    config.committee = DBAL_MAX_COMMITTEE;
    config.shortlist = DBAL_MAX_SHORTLIST;
    converges(config, 5000);
}

static void the_most_rows(const dbal_class *model) {
    dbal_config config = small_config(model, 8);
    config.committee = DBAL_DEFAULT_COMMITTEE;
    converges(config, DBAL_MAX_ROWS);
}

static void the_most_labels(const dbal_class *model) {
    uint8_t *data = random_bytes(DBAL_MAX_LABELS + 1);
    const dbal_rows pool = dbal_rows_bits(data, DBAL_MAX_LABELS + 1, 8);
    dbal_config config = small_config(model, 8);
    dbal_learner *learner;

    config.max_labels = DBAL_MAX_LABELS;
    learner = new_learner(&config, &pool);
    for (size_t row = 0; row < DBAL_MAX_LABELS; row++)
        OK(dbal_record(learner, row, label_of(data[row])));
    CHECK(dbal_tell(learner, DBAL_MAX_LABELS, 0) == DBAL_LOG_FULL);
    OK(dbal_work(learner, SIZE_MAX));
    CHECK(status_of(learner).labels == DBAL_MAX_LABELS);
    knows_the_rule(learner);
    free(learner);
    free(data);
}

static void with_each_class(void (*test)(const dbal_class *)) {
    test(DBAL_SEPARATOR);
    test(DBAL_DISJUNCTION);
}

int main(int count, char **arguments) {
    const rlim_t mebibyte = 1 << 20;
    cap(RLIMIT_AS, 32 * mebibyte);
    cap(RLIMIT_CPU, 1);
    with_each_class(past_the_limits);

    cap(RLIMIT_AS, 512 * mebibyte);
    cap(RLIMIT_CPU, 120);
    with_each_class(the_most_features);
    with_each_class(the_most_members);
    if (count > 1 && strcmp(arguments[1], "--thorough") == 0) {
        cap(RLIMIT_AS, 2200 * mebibyte);
        cap(RLIMIT_CPU, 1200);
        with_each_class(the_most_labels);
        with_each_class(the_most_rows);
    }
    return 0;
}
