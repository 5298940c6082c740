/* Spoils each pointer of each call in turn. The call must be refused for that, and change nothing.
 * tests/header.rs checks that none is left out. */
#include "misuse.h"

/* In the calls below, these mark a handle, a pointer to a type with an alignment, and bytes. */
#define H(pointer) spoil(pointer, DBAL_ERROR_HANDLE)
#define P(pointer) spoil(pointer, DBAL_ERROR_MISALIGNED)
#define B(pointer) spoil(pointer, DBAL_ERROR_NULL)

/* The last time round nothing is spoiled, and the call may do its work, which is then undone. */
#define EACH(call)                                                                                 \
    for (victim = 0, seen = 1; victim < seen; victim++) {                                          \
        seen = 0;                                                                                  \
        check_that(is_right(call), #call, __FILE__, __LINE__);                                     \
    }

/* The refusal to provoke: DBAL_ERROR_NULL, DBAL_ERROR_MISALIGNED or DBAL_ERROR_HANDLE. */
static dbal_result fault;
static int victim, seen;
static uint64_t not_a_learner[128];

static dbal_learner *disjunction;
static dbal_paper_config paper_config;
static dbal_paper *paper;
static uint64_t paper_memory[512];
static uint32_t model[200];

/* A pointer can have each fault from DBAL_ERROR_NULL down to its `last`. */
static void *spoil(const void *pointer, dbal_result last) {
    if (fault < last || seen++ != victim) return (void *)pointer;
    if (fault == DBAL_ERROR_HANDLE) return not_a_learner;
    return fault == DBAL_ERROR_NULL ? NULL : (char *)pointer + 1;
}

static int is_right(dbal_result result) {
    if (victim < seen) return result == fault && nothing_changed();
    memcpy(memory, saved, BYTES);
    remember();
    return result >= 0 || result == DBAL_ERROR_WRONG_SOURCE;
}

static int32_t discard(void *context, const void *part, size_t bytes) {
    return context != NULL || part == NULL || bytes == 0;
}

static void setting_up(void) {
    static uint64_t larger[BYTES / 8];
    EACH(dbal_config_default(P(&out.config), P(DBAL_SEPARATOR), DIM));
    EACH((dbal_config_default)(P(&out.config), P(DBAL_SEPARATOR), DIM));
    EACH(dbal_config_default_sized(P(&out.config), sizeof config, P(DBAL_SEPARATOR), DIM));
    EACH(dbal_memory_size(P(&config), P(&out.size)));
    EACH(dbal_init(P(&config), P(memory), BYTES - 1, P(&out.learner)));
    EACH(dbal_check_rows(P(DBAL_SEPARATOR), P(&pool), P(&out.size), P(out.list)));
    EACH(dbal_set_pool(H(learner), P(&pool)));
    EACH(dbal_replace_pool(H(learner), P(&pool)));
    EACH(dbal_set_epsilon(H(learner), 0.1F));
    EACH(dbal_add_class(H(learner), P(out.labels)));
    EACH(dbal_allow_growth(H(learner)));
    EACH(dbal_growth_size(H(learner), P(&out.size), P(out.words)));
    EACH(dbal_grow(H(learner), P(larger), BYTES, P(&out.learner)));
}

static void learning(void) {
    const dbal_rows one_row = dbal_rows_f32(data[0], 1, DIM);
    const size_t row = 0;
    EACH(dbal_ask(H(learner), P(&out.size)));
    EACH(dbal_ask_batch(H(learner), P(out.list), DIM, P(&out.size)));
    EACH(dbal_ask_trial(H(learner), B(out.items), DIM));
    EACH(dbal_offer(H(learner), P(&one_row), P(&out.size)));
    EACH(dbal_tell(H(learner), row, 0));
    EACH(dbal_record(H(learner), row, 0));
    EACH(dbal_tell_many(H(learner), P(&row), P(zeros), 1));
    EACH(dbal_add(H(learner), P(&one_row), P(zeros), P(&out.size)));
    EACH(dbal_record_examples(H(learner), P(&one_row), P(zeros), P(&out.size)));
    EACH(dbal_work(H(learner), 1));
    EACH(dbal_skip(H(learner), row));
    EACH(dbal_forget(H(learner), row));
    EACH(dbal_ask_audit(H(learner), P(out.list), DIM, P(&out.size)));
    EACH(dbal_end_audit(H(learner)));
}

static void reading(void) {
    EACH(dbal_get_status(H(learner), P(&out.status)));
    EACH(dbal_get_audit(H(learner), P(&out.audit)));
    EACH(dbal_entries(H(learner), P(out.entries), 1, P(&out.size)));
    EACH(dbal_suspects(H(learner), P(out.suspects), 1, P(&out.size)));
    EACH(dbal_corrections(H(learner), P(out.corrections), 1, P(&out.size)));
    EACH(dbal_labels_by_class(H(learner), P(out.list), DIM, P(&out.size)));
    EACH(dbal_predict(H(learner), P(&pool), P(out.labels)));
    EACH(dbal_predict_proba(H(learner), P(&pool), P(out.chances)));
    EACH(dbal_weights(H(learner), P(out.weights), DIM, P(&out.bias)));
    EACH(dbal_class_weights(H(learner), 1, P(out.weights), DIM, P(&out.bias)));
    EACH(dbal_literals(H(disjunction), P(out.list), DIM, P(&out.size)));
    EACH(dbal_twins(H(learner), 0, P(out.list), DIM, P(&out.size)));
    EACH(dbal_estimate_diameter(H(learner), P(&pool), P(&out.interval)));
    EACH(dbal_estimate_split(H(learner), P(&pool), 0, P(&pool), P(&out.split)));
    EACH(dbal_votes(H(learner), P(&pool), P(out.votes), ROWS));
}

static void saving(void) {
    const uint32_t labels = DBAL_SAVE_LABELS;
    EACH(dbal_snapshot_size(H(learner), labels, P(&out.size)));
    EACH(dbal_save(H(learner), labels, B(out.words), 800, P(&out.size)));
    EACH(dbal_save_in_parts(H(learner), labels, B(out.words), 8, discard, NULL));
    REFUSED(DBAL_ERROR_NULL, dbal_save_in_parts(learner, labels, out.words, 8, NULL, NULL));
    EACH(dbal_restore(H(learner), B(snapshot), sizeof snapshot));
    EACH(dbal_snapshot_classes(H(learner), B(snapshot), sizeof snapshot, P(&out.size)));
    EACH(dbal_config_from_snapshot(P(&out.config), B(snapshot), sizeof snapshot));
    EACH((dbal_config_from_snapshot)(P(&out.config), B(snapshot), sizeof snapshot));
    EACH(dbal_config_from_snapshot_sized(P(&out.config), sizeof config, B(snapshot),
                                         sizeof snapshot));
    EACH(dbal_export_size(H(learner), P(&out.size)));
    EACH(dbal_export(H(learner), P(out.words), 200));
    EACH(dbal_model_classes(P(DBAL_SEPARATOR), P(model), 200, P(&out.size)));
    EACH(dbal_model_predict(P(DBAL_SEPARATOR), P(model), 200, P(&pool), P(out.labels)));
    EACH(dbal_model_predict_proba(P(DBAL_SEPARATOR), P(model), 200, P(&pool), P(out.chances)));
}

static void own_committee(void) {
    static const uint64_t bits[] = {1, 3, 6}, masks[] = {1, 2, 3, 8};
    const dbal_ballot votes = {bits, 3, 4}, of_three = {masks, 2, 4};
    EACH(dbal_committee_diameter(P(&votes), P(&out.interval)));
    EACH(dbal_committee_diameter(&(dbal_ballot){P(bits), 3, 4}, &out.interval));
    EACH(dbal_committee_select(P(&votes), P(&votes), P(&out.size)));
    EACH(dbal_committee_select_batch(P(&votes), P(&votes), P(out.chances), P(out.list), DIM,
                                     P(&out.size)));
    EACH(dbal_multiclass_diameter(3, P(&of_three), P(&out.interval)));
    EACH(dbal_multiclass_select(3, P(&of_three), P(&of_three), P(&out.size)));
    EACH(dbal_multiclass_select_batch(3, P(&of_three), P(&of_three), P(out.chances), P(out.list),
                                      DIM, P(&out.size)));
}

static void as_published(void) {
    EACH(dbal_paper_config_default(P(&out.paper_config), DIM));
    EACH(dbal_paper_memory_size(P(&paper_config), P(&out.size)));
    EACH(
        dbal_paper_init(P(&paper_config), P(paper_memory), sizeof paper_memory - 1, P(&out.paper)));
    EACH(dbal_paper_set_pool(H(paper), P(&pool)));
    EACH(dbal_paper_ask(H(paper), P(&out.size)));
    EACH(dbal_paper_tell(H(paper), 0, 1));
    EACH(dbal_paper_draw(H(paper), P(out.chances), DIM));
    EACH(dbal_paper_diameter(H(paper), 1, P(&out.bias)));
    EACH(dbal_paper_sides(H(paper), 0, 1, P(&out.bias), P(out.weights)));
}

static void every_call(dbal_result with_fault) {
    fault = with_fault;
    setting_up();
    learning();
    reading();
    saving();
    own_committee();
    as_published();
}

/* Rows are the one input that may lie at any address. */
static void misaligned_rows_get_the_same_questions(void) {
    static unsigned char shifted[sizeof data + 8];
    for (size_t shift = 1; shift < 8; shift++) {
        dbal_rows moved = pool;
        dbal_learner *both[2];
        size_t rows[2];
        moved.data = memcpy(shifted + shift, data, sizeof data);
        both[0] = new_learner(&config, &pool);
        both[1] = new_learner(&config, &moved);
        for (int round = 0; round < 6; round++) {
            for (int i = 0; i < 2; i++) {
                OK(dbal_ask(both[i], &rows[i]));
                OK(dbal_tell(both[i], rows[i], data[rows[i]][0] > 50));
            }
            CHECK(rows[0] == rows[1]);
        }
        free(both[0]);
        free(both[1]);
    }
}

int main(void) {
    static const unsigned char fills[] = {0x00, 0xA5, 0xCD, 0xFF};
    dbal_config other;
    OK(dbal_config_default(&other, DBAL_DISJUNCTION, DIM));
    disjunction = new_learner(&other, NULL);
    set_up();
    OK(dbal_export(learner, model, 200));
    OK(dbal_paper_config_default(&paper_config, DIM));
    paper_config.max_labels = paper_config.points = 4;
    paper_config.budget = 1000;
    OK(dbal_paper_init(&paper_config, paper_memory, sizeof paper_memory, &paper));

    every_call(DBAL_ERROR_NULL);
    every_call(DBAL_ERROR_MISALIGNED);
    for (size_t i = 0; i < sizeof fills; i++) {
        memset(not_a_learner, fills[i], sizeof not_a_learner);
        every_call(DBAL_ERROR_HANDLE);
    }
    misaligned_rows_get_the_same_questions();
    free(disjunction);
    return 0;
}
