/* What main.c runs. Each workload is one file, whose calls of dbal set its figure for flash. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "../../examples-c/firmware/profile.h"
#include "meter.h"

/* The learner's static memory. */
extern const size_t workload_bytes;

/* Takes a new learner from set-up to its stop or a full log, and returns how many labels it took.
 * If `sliced`, it learns with record and single steps of work, and otherwise with tell. */
uint32_t workload_learn(uint32_t seed, int sliced, const dbal_learner **learner);

/* Whether what that learner has learned is right, or close to it. */
int workload_succeeded(const dbal_learner *learner);

static inline void work_in_steps(dbal_learner *learner) {
    while (METERED(dbal_work, learner, 1) == DBAL_MORE_WORK) continue;
}

static inline void give_label(dbal_learner *learner, size_t index, int32_t label, int sliced) {
    if (sliced) {
        METERED(dbal_record, learner, index, label);
        work_in_steps(learner);
    } else {
        METERED(dbal_tell, learner, index, label);
    }
}

#endif
