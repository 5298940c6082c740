/* Runs one workload, and prints a figure a line for report.py. */
#include "../../ffi-tests/check.h"
#include "workload.h"

#ifndef SEEDS
#define SEEDS 5
#endif

int main(void) {
    uint64_t instructions = 0;
    unsigned long labels = 0;
    int successes = 0;

    meter_calibrate();
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        const dbal_learner *learner;
        uint32_t taken;

        meter_watch_longest(0);
        meter_take_total();
        taken = workload_learn(seed, 0, &learner);
        instructions += meter_take_total();
        labels += taken;

        meter_watch_longest(1);
        CHECK(workload_learn(seed, 1, &learner) == taken);
        successes += workload_succeeded(learner);
    }
    /* The cost of a learner that does not learn is of no interest. Noise may spoil the odd run. */
    CHECK(labels > 0 && 4 * successes >= 3 * SEEDS);

    printf("ram %lu\n", (unsigned long)workload_bytes);
    printf("labels %lu\n", labels / SEEDS);
    printf("round %lu\n", (unsigned long)(instructions / labels));
    meter_print();
    return 0;
}
