/* What the C test programs share. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dbal.h"

#define CHECK(condition) check_that((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == DBAL_OK)

static inline void check_that(int holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
        exit(EXIT_FAILURE);
    }
}

/* The same numbers with any C library. */
static inline uint32_t next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(state >> 33);
}

/* A learner in a heap block of exactly the size that it asks for. Release it with free. */
static inline dbal_learner *new_learner(const dbal_config *config, const dbal_rows *pool) {
    dbal_learner *learner;
    size_t bytes;
    OK(dbal_memory_size(config, &bytes));
    OK(dbal_init(config, malloc(bytes), bytes, &learner));
    if (pool) OK(dbal_set_pool(learner, pool));
    return learner;
}

static inline dbal_status status_of(const dbal_learner *learner) {
    dbal_status status;
    OK(dbal_get_status(learner, &status));
    return status;
}

/* Answers from `labels` until the learner stops, and returns why. */
static inline dbal_result run(dbal_learner *learner, const int32_t *labels) {
    dbal_result result;
    size_t row;
    while ((result = dbal_ask(learner, &row)) == DBAL_OK) OK(dbal_tell(learner, row, labels[row]));
    CHECK(status_of(learner).state == result);
    return result;
}

#endif
