/* Labelling as it happens: batches, corrections, audits, a full log, and a committee of one's own.
 */
#include "check.h"

enum { ROWS = 2000, DIM = 4, BATCH = 8, AUDITED = 200 };

static float data[ROWS][DIM];
static int32_t truth[ROWS];
static dbal_rows pool;

static dbal_config defaults(void) {
    dbal_config config = {0};
    OK(dbal_config_default(&config, DBAL_SEPARATOR, DIM));
    return config;
}

static dbal_learner *default_learner(void) {
    dbal_config config = defaults();
    return new_learner(&config, &pool);
}

static size_t mistakes(const dbal_learner *learner) {
    static int32_t predicted[ROWS];
    size_t wrong = 0;
    OK(dbal_predict(learner, &pool, predicted));
    for (size_t row = 0; row < ROWS; row++) wrong += predicted[row] != truth[row];
    return wrong;
}

static void tell_first(dbal_learner *learner, size_t count) {
    static size_t rows[ROWS];
    for (size_t row = 0; row < count; row++) rows[row] = row;
    OK(dbal_tell_many(learner, rows, truth, count));
}

static dbal_entry entry_at(const dbal_learner *learner, size_t place) {
    static dbal_entry entries[ROWS];
    size_t count;
    OK(dbal_entries(learner, entries, ROWS, &count));
    CHECK(count == status_of(learner).entries && place < count);
    return entries[place];
}

static void batches_never_repeat_a_row_and_converge(void) {
    static uint8_t asked[ROWS];
    dbal_learner *learner = default_learner();
    size_t rows[BATCH], again[BATCH], count, total = 0;
    dbal_result result;

    while ((result = dbal_ask_batch(learner, rows, BATCH, &count)) == DBAL_OK) {
        int32_t labels[BATCH];
        CHECK(count == BATCH);
        OK(dbal_ask_batch(learner, again, BATCH, &count));
        CHECK(memcmp(rows, again, sizeof rows) == 0);
        for (size_t i = 0; i < BATCH; i++) {
            CHECK(asked[rows[i]]++ == 0);
            labels[i] = truth[rows[i]];
        }
        OK(dbal_tell_many(learner, rows, labels, BATCH));
        total += BATCH;
    }
    CHECK(result == DBAL_CONVERGED && count == 0);
    CHECK(status_of(learner).labels == total && total < 120 && mistakes(learner) < ROWS / 50);
    free(learner);
}

static void a_batch_may_be_answered_in_part(void) {
    dbal_learner *learner = default_learner();
    size_t rows[2], next[BATCH], count;

    OK(dbal_ask_batch(learner, rows, 2, &count));
    OK(dbal_tell(learner, rows[1], truth[rows[1]]));
    CHECK(entry_at(learner, 1).index == rows[0] && entry_at(learner, 1).label == DBAL_PENDING);
    OK(dbal_ask_batch(learner, next, BATCH, &count));
    for (size_t i = 0; i < BATCH; i++) CHECK(next[i] != rows[0] && next[i] != rows[1]);
    OK(dbal_tell(learner, rows[0], truth[rows[0]]));
    CHECK(status_of(learner).labels == 2);
    free(learner);
}

static void tell_many_stores_all_or_none(void) {
    dbal_config config = defaults();
    dbal_learner *learner;
    size_t rows[] = {5, 3, 9, 1};
    int32_t labels[] = {1, 0, 1, 2};

    config.max_labels = 4;
    learner = new_learner(&config, &pool);
    CHECK(dbal_tell_many(learner, rows, labels, 4) == DBAL_ERROR_LABEL);
    CHECK(status_of(learner).entries == 0);
    OK(dbal_tell_many(learner, rows, labels, 3));
    for (size_t i = 0; i < 3; i++)
        CHECK(entry_at(learner, i).index == rows[i] && entry_at(learner, i).label == labels[i]);
    CHECK(dbal_tell_many(learner, (size_t[]){7, 8}, labels, 2) == DBAL_LOG_FULL);
    CHECK(status_of(learner).entries == 3);
    free(learner);
}

static void a_skipped_row_is_left_alone_until_it_is_forgotten(void) {
    dbal_learner *learner = default_learner();
    size_t skipped, row;

    OK(dbal_ask(learner, &skipped));
    OK(dbal_skip(learner, skipped));
    CHECK(entry_at(learner, 0).index == skipped && entry_at(learner, 0).label == DBAL_SKIPPED);
    while (dbal_ask(learner, &row) == DBAL_OK) {
        CHECK(row != skipped);
        OK(dbal_tell(learner, row, truth[row]));
    }
    CHECK(status_of(learner).state == DBAL_CONVERGED);
    CHECK(status_of(learner).entries == status_of(learner).labels + 1);
    OK(dbal_forget(learner, skipped));
    CHECK(status_of(learner).entries == status_of(learner).labels);
    free(learner);
}

static void a_wrong_label_is_the_first_suspect(void) {
    dbal_learner *learner = default_learner();
    dbal_suspect suspects[3];
    size_t wrong = 0, count;

    while (data[wrong][0] - data[wrong][1] < 500) wrong++;
    CHECK(wrong < 150 && truth[wrong] == 1);
    tell_first(learner, 150);
    OK(dbal_tell(learner, wrong, 0));
    OK(dbal_suspects(learner, suspects, 3, &count));
    CHECK(count == 3 && suspects[0].index == wrong && suspects[0].chance > 0.9F);
    CHECK(suspects[0].chance >= suspects[1].chance && suspects[1].chance >= suspects[2].chance);

    OK(dbal_forget(learner, wrong));
    OK(dbal_suspects(learner, suspects, 3, &count));
    CHECK(status_of(learner).labels == 149 && suspects[0].index != wrong);
    free(learner);
}

static void added_examples_teach_and_have_ids(void) {
    dbal_config config = defaults();
    dbal_rows unlabelled = dbal_rows_f32(data[400], ROWS - 400, DIM);
    dbal_rows learned = dbal_rows_f32(data[0], 200, DIM);
    dbal_rows recorded = dbal_rows_f32(data[200], 200, DIM);
    dbal_learner *learner = new_learner(&config, &unlabelled);
    size_t first, second;

    OK(dbal_add(learner, &learned, truth, &first));
    CHECK(first == DBAL_FIRST_ID && mistakes(learner) < ROWS / 20);
    OK(dbal_record_examples(learner, &recorded, truth + 200, &second));
    CHECK(second == first + 200 && status_of(learner).labels == 400);
    CHECK(dbal_work(learner, 1) == DBAL_MORE_WORK);

    OK(dbal_forget(learner, first));
    CHECK(entry_at(learner, 0).index == first + 1 && entry_at(learner, 0).label == truth[1]);
    CHECK(dbal_tell(learner, first, 1) == DBAL_ERROR_UNKNOWN_ID);
    free(learner);
}

static void a_replaced_pool_keeps_every_label(void) {
    dbal_learner *learner = default_learner();
    dbal_rows shifted = dbal_rows_f32(data[100], ROWS - 100, DIM);

    tell_first(learner, 100);
    CHECK(dbal_set_pool(learner, &shifted) == DBAL_ERROR_POOL_CHANGED);
    OK(dbal_replace_pool(learner, &shifted));
    for (size_t i = 0; i < 100; i++)
        CHECK(entry_at(learner, i).index >= DBAL_FIRST_ID &&
              entry_at(learner, i).label == truth[i]);
    CHECK(run(learner, truth + 100) == DBAL_CONVERGED && mistakes(learner) < ROWS / 50);
    free(learner);
}

static void an_audit_measures_the_model_and_then_teaches_it(void) {
    static int32_t predicted[ROWS];
    dbal_learner *learner = default_learner();
    size_t rows[AUDITED], count, right = 0, wrong;
    dbal_audit audit;

    tell_first(learner, 6);
    wrong = mistakes(learner);
    OK(dbal_predict(learner, &pool, predicted));
    OK(dbal_ask_audit(learner, rows, AUDITED, &count));
    CHECK(count == AUDITED);
    for (size_t i = 0; i < AUDITED; i++) {
        OK(dbal_tell(learner, rows[i], truth[rows[i]]));
        right += predicted[rows[i]] == truth[rows[i]];
    }
    CHECK(status_of(learner).labels == 6 && entry_at(learner, 6).audit == 1);

    OK(dbal_get_audit(learner, &audit));
    CHECK(audit.rows == AUDITED && right < AUDITED);
    CHECK(audit.accuracy.value == (float)right / AUDITED);
    CHECK(audit.accuracy.low < audit.accuracy.value && audit.accuracy.value < audit.accuracy.high);
    CHECK(audit.accuracy.high - audit.accuracy.low < 0.15F);

    OK(dbal_end_audit(learner));
    CHECK(status_of(learner).labels == 6 + AUDITED && mistakes(learner) < wrong);
    OK(dbal_get_audit(learner, &audit));
    CHECK(audit.rows == 0);
    free(learner);
}

static void a_full_log_goes_on_in_a_larger_learner(void) {
    static uint8_t snapshot[1 << 15];
    dbal_config config = defaults(), saved;
    dbal_learner *small, *large;
    size_t bytes, expected_bytes;

    config.max_labels = 12;
    config.seed = 99;
    config.committee = 32;
    config.epsilon = 0.02F;
    small = new_learner(&config, &pool);
    CHECK(run(small, truth) == DBAL_LOG_FULL);
    OK(dbal_snapshot_size(small, DBAL_SAVE_EVERYTHING, &expected_bytes));
    OK(dbal_save(small, DBAL_SAVE_EVERYTHING, snapshot, sizeof snapshot, &bytes));
    CHECK(bytes == expected_bytes);

    OK(dbal_config_from_snapshot(&saved, snapshot, bytes));
    CHECK(saved.model == DBAL_SEPARATOR && saved.source == DBAL_POOL && saved.dim == DIM);
    CHECK(saved.max_labels == 12 && saved.seed == 99 && saved.committee == 32);
    CHECK(saved.epsilon == config.epsilon);

    saved.max_labels = 200;
    large = new_learner(&saved, &pool);
    OK(dbal_restore(large, snapshot, bytes));
    CHECK(run(large, truth) == DBAL_CONVERGED && mistakes(large) < ROWS / 25);
    for (size_t i = 0; i < 12; i++) CHECK(entry_at(large, i).index == entry_at(small, i).index);

    OK(dbal_save(large, DBAL_SAVE_LABELS, snapshot, sizeof snapshot, &bytes));
    CHECK(dbal_restore(small, snapshot, bytes) == DBAL_ERROR_SNAPSHOT_TOO_LARGE);
    free(small);
    free(large);
}

/* Member m of 8 is a threshold: it votes 1 on the points above m, of 0 to 8. */
static void a_committee_of_thresholds_is_bisected(void) {
    uint64_t votes[9];
    dbal_ballot ballot = {votes, 9, 8};
    dbal_interval diameter;
    float scratch[9];
    size_t point, points[3], count;

    for (point = 0; point < 9; point++) votes[point] = (1U << point) - 1;
    /* Two distinct members are 3 points apart on average. */
    OK(dbal_committee_diameter(&ballot, &diameter));
    CHECK(diameter.value > 0.333F && diameter.value < 0.334F);
    CHECK(diameter.low < diameter.value && diameter.value < diameter.high);

    OK(dbal_committee_select(&ballot, &ballot, &point));
    CHECK(point == 4);
    OK(dbal_committee_select_batch(&ballot, &ballot, scratch, points, 3, &count));
    CHECK(count == 3 && points[0] == 4 && points[1] != 4 && points[2] != 4);
    CHECK((points[1] < 4) != (points[2] < 4));
}

int main(void) {
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t k = 0; k < DIM; k++) data[row][k] = (float)(next_random() % 1000);
        truth[row] = 2 * data[row][0] - data[row][1] + data[row][2] > 1000;
    }
    pool = dbal_rows_f32(data[0], ROWS, DIM);

    batches_never_repeat_a_row_and_converge();
    a_batch_may_be_answered_in_part();
    tell_many_stores_all_or_none();
    a_skipped_row_is_left_alone_until_it_is_forgotten();
    a_wrong_label_is_the_first_suspect();
    added_examples_teach_and_have_ids();
    a_replaced_pool_keeps_every_label();
    an_audit_measures_the_model_and_then_teaches_it();
    a_full_log_goes_on_in_a_larger_learner();
    a_committee_of_thresholds_is_bisected();
    return 0;
}
