/* Small settings for a firmware to start from. docs/embedded.md says what each costs.
 *
 *     static uint64_t memory[SMALL_SEPARATOR_BYTES / 8];
 */
#ifndef PROFILE_H
#define PROFILE_H

#include "dbal.h"

/* A separator, for a core with a floating-point unit. */
#define SMALL_SEPARATOR_DIM 16
#define SMALL_SEPARATOR_MAX_LABELS 100
#define SMALL_SEPARATOR_COMMITTEE 16
#define SMALL_SEPARATOR_BOUNCES 18
#define SMALL_SEPARATOR_SHORTLIST 16
#define SMALL_SEPARATOR_SAMPLE_ROWS 32
#define SMALL_SEPARATOR_SCAN_ROWS 64

#define SMALL_SEPARATOR_BYTES                                                                      \
    DBAL_MEMORY_SIZE_FOR(DBAL_SMALL_SEPARATOR, SMALL_SEPARATOR_DIM, SMALL_SEPARATOR_MAX_LABELS,    \
                         SMALL_SEPARATOR_COMMITTEE, SMALL_SEPARATOR_SHORTLIST,                     \
                         SMALL_SEPARATOR_SAMPLE_ROWS, 0)

static inline dbal_result small_settings(dbal_config *config, const dbal_class *model) {
    dbal_result result = dbal_config_default(config, model, SMALL_SEPARATOR_DIM);
    if (result != DBAL_OK) return result;
    config->max_labels = SMALL_SEPARATOR_MAX_LABELS;
    config->committee = SMALL_SEPARATOR_COMMITTEE;
    config->bounces = SMALL_SEPARATOR_BOUNCES;
    config->shortlist = SMALL_SEPARATOR_SHORTLIST;
    config->sample_rows = SMALL_SEPARATOR_SAMPLE_ROWS;
    config->scan_rows = SMALL_SEPARATOR_SCAN_ROWS;
    return DBAL_OK;
}

static inline dbal_result small_separator(dbal_config *config) {
    return small_settings(config, DBAL_SMALL_SEPARATOR);
}

/* The same separator, on a stream of int16 rows. */
#define SMALL_STREAM_RESERVOIR 48

#define SMALL_RESERVOIR_BYTES                                                                      \
    DBAL_RESERVOIR_SIZE(SMALL_STREAM_RESERVOIR, SMALL_SEPARATOR_DIM * sizeof(int16_t))
#define SMALL_STREAM_BYTES (SMALL_SEPARATOR_BYTES + SMALL_RESERVOIR_BYTES)

static inline void as_small_stream(dbal_config *config) {
    config->source = DBAL_STREAM;
    config->reservoir = SMALL_STREAM_RESERVOIR;
    config->reservoir_format = DBAL_FORMAT_I16;
}

static inline dbal_result small_stream(dbal_config *config) {
    dbal_result result = small_separator(config);
    if (result == DBAL_OK) as_small_stream(config);
    return result;
}

/* A curve, with the separator's settings. */
#define SMALL_CURVE_BYTES                                                                          \
    DBAL_MEMORY_SIZE_FOR(DBAL_SMALL_CURVE, SMALL_SEPARATOR_DIM, SMALL_SEPARATOR_MAX_LABELS,        \
                         SMALL_SEPARATOR_COMMITTEE, SMALL_SEPARATOR_SHORTLIST,                     \
                         SMALL_SEPARATOR_SAMPLE_ROWS, 0)

static inline dbal_result small_curve(dbal_config *config) {
    return small_settings(config, DBAL_SMALL_CURVE);
}

/* A separator among up to five classes, with more labels. */
#define SMALL_MULTICLASS_CLASSES 5
#define SMALL_MULTICLASS_MAX_LABELS 150
#define SMALL_MULTICLASS_SHORTLIST 8
#define SMALL_MULTICLASS_SAMPLE_ROWS 12

#define SMALL_MULTICLASS_BYTES                                                                     \
    DBAL_MULTICLASS_SIZE_FOR(DBAL_SMALL_MULTICLASS_SEPARATOR, SMALL_SEPARATOR_DIM,                 \
                             SMALL_MULTICLASS_MAX_LABELS, SMALL_MULTICLASS_CLASSES,                \
                             SMALL_SEPARATOR_COMMITTEE, SMALL_MULTICLASS_SHORTLIST,                \
                             SMALL_MULTICLASS_SAMPLE_ROWS, 0)

static inline dbal_result small_multiclass(dbal_config *config) {
    dbal_result result = small_settings(config, DBAL_SMALL_MULTICLASS_SEPARATOR);
    if (result != DBAL_OK) return result;
    config->classes = SMALL_MULTICLASS_CLASSES;
    config->max_labels = SMALL_MULTICLASS_MAX_LABELS;
    config->shortlist = SMALL_MULTICLASS_SHORTLIST;
    config->sample_rows = SMALL_MULTICLASS_SAMPLE_ROWS;
    return DBAL_OK;
}

/* A disjunction, for any core. It serves a pool, or with source = DBAL_TRIALS, designed trials. */
#define SMALL_DISJUNCTION_DIM 128
#define SMALL_DISJUNCTION_MAX_LITERALS 4
#define SMALL_DISJUNCTION_MAX_LABELS 112
#define SMALL_DISJUNCTION_COMMITTEE 16
#define SMALL_DISJUNCTION_SHORTLIST 8
#define SMALL_DISJUNCTION_SAMPLE_ROWS 16
#define SMALL_DISJUNCTION_SCAN_ROWS 128

#define SMALL_DISJUNCTION_BYTES                                                                    \
    DBAL_MEMORY_SIZE_FOR(DBAL_DISJUNCTION, SMALL_DISJUNCTION_DIM, SMALL_DISJUNCTION_MAX_LABELS,    \
                         SMALL_DISJUNCTION_COMMITTEE, SMALL_DISJUNCTION_SHORTLIST,                 \
                         SMALL_DISJUNCTION_SAMPLE_ROWS, SMALL_DISJUNCTION_MAX_LITERALS)

static inline dbal_result small_disjunction(dbal_config *config) {
    dbal_result result = dbal_config_default(config, DBAL_DISJUNCTION, SMALL_DISJUNCTION_DIM);
    if (result != DBAL_OK) return result;
    config->max_literals = SMALL_DISJUNCTION_MAX_LITERALS;
    config->max_labels = SMALL_DISJUNCTION_MAX_LABELS;
    config->committee = SMALL_DISJUNCTION_COMMITTEE;
    config->shortlist = SMALL_DISJUNCTION_SHORTLIST;
    config->sample_rows = SMALL_DISJUNCTION_SAMPLE_ROWS;
    config->scan_rows = SMALL_DISJUNCTION_SCAN_ROWS;
    return DBAL_OK;
}

#endif
