/* Steps of a recorded run, in the smallest board's memory. */
#ifndef REPLAY_H
#define REPLAY_H

#include "../check.h"
#include "runs.h"

/* Every learner is in the same memory, so this ends the last one. */
static inline dbal_learner *start(const recorded_run *recorded) {
    static uint64_t memory[12 * 1024 / 8];
    dbal_rows pool = dbal_rows_i16(recorded->values, recorded->rows, recorded->dim);
    dbal_config config;
    dbal_learner *learner;
    memset(memory, 0xA5, sizeof memory);
    OK(dbal_config_default(&config, recorded->model(), recorded->dim));
    use_recorded_settings(&config);
    OK(dbal_init(&config, memory, sizeof memory, &learner));
    OK(dbal_set_pool(learner, &pool));
    return learner;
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

static inline void finish(const recorded_run *recorded, dbal_learner *learner, size_t first) {
    size_t row;
    answer(recorded, learner, first, recorded->question_count);
    CHECK(dbal_ask(learner, &row) > DBAL_OK);
}

/* A later moment than the recorded snapshot's, at which a board hands the run to the desktop. */
static inline size_t handover(const recorded_run *recorded) {
    return (ANSWERS_IN_SNAPSHOT + recorded->question_count) / 2;
}

#endif
