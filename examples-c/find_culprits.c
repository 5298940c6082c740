/* A program fails when any one of a few plug-ins, out of 200, is loaded. One trial in twenty gives
 * the wrong result. Finds the culprits, choosing among 5,000 combinations that can be run. */
#include <stdio.h>
#include <stdlib.h>

#include "dbal.h"

enum { COMBINATIONS = 5000, PLUGINS = 200, MAX_TRIALS = 1024 };

/* One bit for each plug-in. */
static uint8_t loaded[COMBINATIONS][PLUGINS / 8];
static uint64_t memory[DBAL_MEMORY_SIZE(DBAL_DISJUNCTION, PLUGINS, MAX_TRIALS) / 8];

static int is_loaded(size_t combination, size_t plugin) {
    return (loaded[combination][plugin / 8] >> (plugin % 8)) & 1;
}

/* Stands in for the slow, flaky trial. Returns 1 for a failure. */
static int32_t run_trial(size_t combination) {
    int fails =
        is_loaded(combination, 17) || is_loaded(combination, 88) || is_loaded(combination, 151);
    return rand() % 20 == 0 ? !fails : fails;
}

static void check(dbal_result result) {
    if (result < 0) {
        fprintf(stderr, "dbal: %s\n", dbal_result_message(result));
        exit(EXIT_FAILURE);
    }
}

static void print_culprits(const dbal_learner *learner) {
    size_t culprits[DBAL_MAX_LITERALS], count, twins[PLUGINS], twin_count;

    check(dbal_literals(learner, culprits, DBAL_MAX_LITERALS, &count));
    printf("culprits");
    for (size_t i = 0; i < count; i++) {
        printf(" %zu", culprits[i]);
        /* Plug-ins that are always loaded together cannot be told apart. */
        check(dbal_twins(learner, culprits[i], twins, PLUGINS, &twin_count));
        for (size_t j = 0; j < twin_count; j++) printf("/%zu", twins[j]);
    }
}

/* Runs the trials that dbal asks for, or random ones, until it stops. */
static void search(int at_random) {
    dbal_rows pool = dbal_rows_bits(&loaded[0][0], COMBINATIONS, PLUGINS);
    dbal_config config;
    dbal_learner *learner;
    dbal_status status;
    dbal_result result;
    size_t combination;

    check(dbal_config_default(&config, DBAL_DISJUNCTION, PLUGINS));
    check(dbal_init(&config, memory, sizeof memory, &learner));
    check(dbal_set_pool(learner, &pool));

    while ((result = dbal_ask(learner, &combination)) == DBAL_OK) {
        if (at_random) combination = (size_t)rand() % COMBINATIONS;
        check(dbal_tell(learner, combination, run_trial(combination)));
        check(dbal_get_status(learner, &status));
        if (!at_random && status.labels % 5 == 0)
            printf("%4u trials: diameter %.3f\n", (unsigned)status.labels, status.diameter);
    }
    check(result);

    check(dbal_get_status(learner, &status));
    printf("%s choices: %u trials, ", at_random ? "random" : "dbal's", (unsigned)status.labels);
    print_culprits(learner);
    printf(" (%s)\n", dbal_result_message(result));
    if (status.poor_fit) puts("poor fit: the labels contradict the model, so do not trust it");
}

int main(void) {
    /* Each combination loads a plug-in with a chance of its own, from 5% to 50%. */
    for (size_t combination = 0; combination < COMBINATIONS; combination++) {
        int percent = 5 + rand() % 46;
        for (size_t plugin = 0; plugin < PLUGINS; plugin++)
            if (rand() % 100 < percent)
                loaded[combination][plugin / 8] |= (uint8_t)(1 << plugin % 8);
    }
    search(0);
    search(1);
    return 0;
}
