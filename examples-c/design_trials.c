/* A test fails when any one of a few patches, out of 1,000, is applied, but one time in ten it
 * passes anyway. dbal says which patches to try together, at most 300 at a time. */
#include <stdio.h>
#include <stdlib.h>

#include "dbal.h"

enum { PATCHES = 1000, MAX_TRIALS = 1024 };

static uint64_t memory[DBAL_MEMORY_SIZE(DBAL_DISJUNCTION, PATCHES, MAX_TRIALS) / 8];

/* Stands in for the slow, flaky test. Returns 1 for a failure. */
static int32_t run_test(const uint8_t *applied) {
    return (applied[123] || applied[456] || applied[789]) && rand() % 10 != 0;
}

static void check(dbal_result result) {
    if (result < 0) {
        fprintf(stderr, "dbal: %s\n", dbal_result_message(result));
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    uint8_t applied[PATCHES] = {0};
    dbal_rows trial = dbal_rows_u8(applied, 1, PATCHES);
    dbal_config config;
    dbal_learner *learner;
    dbal_status status;
    dbal_result result;
    size_t culprits[DBAL_MAX_LITERALS], count, id;

    check(dbal_config_default(&config, DBAL_DISJUNCTION, PATCHES));
    config.source = DBAL_TRIALS;
    config.max_items = 300;
    check(dbal_init(&config, memory, sizeof memory, &learner));

    while ((result = dbal_ask_trial(learner, applied, PATCHES)) == DBAL_OK) {
        int32_t failed = run_test(applied);
        check(dbal_add(learner, &trial, &failed, &id));
    }
    check(result);

    check(dbal_get_status(learner, &status));
    check(dbal_literals(learner, culprits, DBAL_MAX_LITERALS, &count));
    printf("%u trials: culprits", (unsigned)status.labels);
    for (size_t i = 0; i < count; i++) printf(" %u", (unsigned)culprits[i]);
    printf(" (%s)\n", dbal_result_message(result));
    if (status.poor_fit) puts("poor fit: the labels contradict the model, so do not trust it");
    return 0;
}
