/* Steps of a recorded run, in a small board's memory. */
#ifndef REPLAY_H
#define REPLAY_H

#include "../check.h"
#include "runs.h"

enum { GUARD_BYTES = 64, JUNK = 0xA5 };

/* A learner that is followed by guard bytes, since nothing stops a board's stack from running into
 * the heap. */
typedef struct {
    dbal_learner *learner;
    const uint8_t *guard;
} guarded_learner;

/* Not inlined, so that the config is off the stack while the learner works. */
__attribute__((noinline)) static guarded_learner start(const recorded_run *recorded) {
    dbal_rows pool = dbal_rows_i16(recorded->values, recorded->rows, recorded->dim);
    dbal_config config;
    guarded_learner started;
    uint8_t *memory;
    size_t bytes;
    OK(dbal_config_default(&config, recorded->model(), recorded->dim));
    use_recorded_settings(&config);
    OK(dbal_memory_size(&config, &bytes));
    memory = malloc(bytes + GUARD_BYTES);
    CHECK(memory != NULL);
    memset(memory, JUNK, bytes + GUARD_BYTES);
    OK(dbal_init(&config, memory, bytes, &started.learner));
    OK(dbal_set_pool(started.learner, &pool));
    started.guard = memory + bytes;
    return started;
}

/* Expects the recorded questions from number `first` to before `end`, and answers them. */
static inline void answer(const recorded_run *recorded, dbal_learner *learner, size_t first,
                          size_t end) {
    for (size_t turn = first, row; turn < end; turn++) {
        OK(dbal_ask(learner, &row));
        CHECK(row == recorded->questions[turn]);
        OK(dbal_tell(learner, row, recorded->answers[row]));
    }
}

/* Answers the rest, expects a stop, and frees the learner. */
static inline void finish(const recorded_run *recorded, guarded_learner started, size_t first) {
    size_t row;
    answer(recorded, started.learner, first, recorded->question_count);
    CHECK(dbal_ask(started.learner, &row) > DBAL_OK);
    for (size_t i = 0; i < GUARD_BYTES; i++) CHECK(started.guard[i] == JUNK);
    free(started.learner);
}

/* A later moment than the recorded snapshot's, at which a board hands the run to the desktop. */
static inline size_t handover(const recorded_run *recorded) {
    return (ANSWERS_IN_SNAPSHOT + recorded->question_count) / 2;
}

#endif
