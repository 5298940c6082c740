/* For a Cortex-M0: a controller drives 128 circuits, and a few of them leak and trip its breaker,
 * though not every time. It finds which, by switching on sets that dbal designs.
 *
 *     make run TARGET=thumbv6m-none-eabi PROGRAM=examples-c/firmware/fault_finder.c
 */
#include "profile.h"
#include "random.h"
#include "require.h"

/* The supply can carry only so many circuits at once. */
enum { CIRCUITS = SMALL_DISJUNCTION_DIM, MOST_ON = 48 };

static uint64_t memory[SMALL_DISJUNCTION_BYTES / 8];

/* Stands in for the relays and the breaker, which misses one leak in ten. */
static int32_t breaker_trips(const uint8_t on[CIRCUITS]) {
    static uint32_t random;
    return (on[9] || on[70] || on[113]) && random_below(&random, 10) != 0;
}

int main(void) {
    static uint8_t on[CIRCUITS];
    const dbal_rows trial = dbal_rows_u8(on, 1, CIRCUITS);
    dbal_config config;
    dbal_learner *learner;
    dbal_result outcome;
    size_t leaks[SMALL_DISJUNCTION_MAX_LITERALS], count;
    int trials = 0;

    require(small_disjunction(&config));
    config.source = DBAL_TRIALS;
    config.max_items = MOST_ON;
    require(dbal_init(&config, memory, sizeof memory, &learner));

    while ((outcome = require(dbal_ask_trial(learner, on, CIRCUITS))) == DBAL_OK) {
        int32_t tripped = breaker_trips(on);
        size_t id;
        require(dbal_add(learner, &trial, &tripped, &id));
        trials++;
    }
    if (outcome == DBAL_ONE_CLASS) {
        printf("%d trials: no circuit leaks\n", trials);
        return 0;
    }

    require(dbal_literals(learner, leaks, SMALL_DISJUNCTION_MAX_LITERALS, &count));
    printf("%d trials: %s", trials, outcome == DBAL_CONVERGED ? "leaks in" : "unsure, but suspect");
    for (size_t i = 0; i < count; i++) printf(" %u", (unsigned)leaks[i]);
    printf("\n");
    return 0;
}
