/* The runs of tests/recorded, whose README says what they are. embed.sh writes their definitions.
 */
#ifndef RUNS_H
#define RUNS_H

#include "dbal.h"

enum { RECORDED_SEED = 7, RECORDED_MAX_LABELS = 64, ANSWERS_IN_SNAPSHOT = 10 };

typedef struct {
    const dbal_class *(*model)(void);
    size_t rows, dim;
    const int16_t *values;
    const uint8_t *answers;
    const uint16_t *questions;
    size_t question_count;
    const uint8_t *snapshot;
    size_t snapshot_bytes;
} recorded_run;

#ifdef __cplusplus
extern "C" {
#endif
extern const recorded_run recorded_separator, recorded_curve, recorded_disjunction;
#ifdef __cplusplus
}
#endif

/* Changes the default settings to those of the runs. */
static inline void use_recorded_settings(dbal_config *config) {
    config->seed = RECORDED_SEED;
    config->max_labels = RECORDED_MAX_LABELS;
    config->gram_labels = 0;
}

#endif
