/* A learner with one label, and a way to see that a refused call changed nothing. */
#ifndef MISUSE_H
#define MISUSE_H

#include "check.h"

/* The memory has room for a third class. */
enum { ROWS = 50, DIM = 3, TOLD_ROW = 7, BYTES = DBAL_MULTICLASS_SIZE(DBAL_SEPARATOR, DIM, 32, 3) };

static const int32_t zeros[ROWS];
static float data[ROWS][DIM];
static dbal_config config;
static dbal_rows pool;
static dbal_learner *learner;
static uint64_t memory[BYTES / 8], saved[BYTES / 8];
static unsigned char snapshot[800];

/* Everything that a call might write. */
static struct {
    dbal_learner *learner;
    dbal_paper *paper;
    dbal_status status;
    size_t size, list[DIM];
    int32_t labels[ROWS];
    float chances[ROWS];
    double weights[DIM], bias;
    uint64_t votes[ROWS];
    uint32_t words[200];
    uint8_t items[DIM];
    dbal_entry entries[1];
    dbal_suspect suspects[1];
    dbal_correction corrections[1];
    dbal_audit audit;
    dbal_interval interval;
    dbal_split split;
    dbal_config config;
    dbal_paper_config paper_config;
} out;
static unsigned char untouched[sizeof out];

static inline void remember(void) {
    memcpy(saved, memory, BYTES);
    memset(&out, 0x5A, sizeof out);
    memset(untouched, 0x5A, sizeof out);
}

/* padding.supp knows it by name. */
__attribute__((noinline)) static int nothing_changed(void) {
    return !memcmp(memory, saved, BYTES) && !memcmp((unsigned char *)&out, untouched, sizeof out);
}

#define REFUSED(code, call) CHECK((call) == (code) && nothing_changed())

static inline void set_up(void) {
    for (size_t row = 0; row < ROWS; row++)
        for (size_t k = 0; k < DIM; k++) data[row][k] = (float)(next_random() % 100);
    pool = dbal_rows_f32(&data[0][0], ROWS, DIM);
    OK(dbal_config_default(&config, DBAL_SEPARATOR, DIM));
    config.max_labels = 32;
    OK(dbal_init(&config, memory, BYTES, &learner));
    OK(dbal_set_pool(learner, &pool));
    OK(dbal_tell(learner, TOLD_ROW, 1));
    OK(dbal_save(learner, DBAL_SAVE_LABELS, snapshot, sizeof snapshot, &out.size));
    remember();
}

#endif
