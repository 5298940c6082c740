/* Keeps a learner in two slots of flash, so that a power cut during a save loses only that save. */
#ifndef SLOTS_H
#define SLOTS_H

#include "dbal.h"

/* Where the last good save is. */
struct slots {
    size_t latest;
    /* Counts saves from 1. The flash wears out long before it wraps. */
    uint32_t serial;
};

/* Restores the newest whole save, and returns 1; or returns 0 if there is none. It fills `slots`
 * either way, and so comes before the first save. */
int slots_restore(struct slots *slots, dbal_learner *learner);

dbal_result slots_save(struct slots *slots, dbal_learner *learner);

#endif
