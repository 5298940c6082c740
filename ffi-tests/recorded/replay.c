/* Repeats the recorded runs, on any machine. It prints a line for each: a snapshot in hexadecimal,
 * for take_over.c. */
#include "replay.h"

typedef struct {
    const uint8_t *next;
    size_t left;
} expected_bytes;

static int32_t compare_part(void *context, const void *part, size_t bytes) {
    expected_bytes *expected = context;
    CHECK(bytes <= expected->left && memcmp(part, expected->next, bytes) == 0);
    expected->next += bytes;
    expected->left -= bytes;
    return 0;
}

static int32_t print_part(void *context, const void *part, size_t bytes) {
    const uint8_t *values = part;
    (void)context;
    for (size_t i = 0; i < bytes; i++) {
        putchar("0123456789abcdef"[values[i] / 16]);
        putchar("0123456789abcdef"[values[i] % 16]);
    }
    return ferror(stdout);
}

static void save(dbal_learner *learner, dbal_write_fn write, void *context) {
    uint8_t part[30];
    OK(dbal_save_in_parts(learner, DBAL_SAVE_EVERYTHING, part, sizeof part, write, context));
}

static guarded_learner replay_to_the_snapshot(const recorded_run *recorded) {
    expected_bytes expected = {recorded->snapshot, recorded->snapshot_bytes};
    guarded_learner started = start(recorded);

    answer(recorded, started.learner, 0, ANSWERS_IN_SNAPSHOT);
    save(started.learner, compare_part, &expected);
    CHECK(expected.left == 0);
    return started;
}

static void replay(const recorded_run *recorded) {
    guarded_learner started = replay_to_the_snapshot(recorded);

    answer(recorded, started.learner, ANSWERS_IN_SNAPSHOT, handover(recorded));
    save(started.learner, print_part, NULL);
    putchar('\n');
    finish(recorded, started, handover(recorded));

    started = start(recorded);
    OK(dbal_restore(started.learner, recorded->snapshot, recorded->snapshot_bytes));
    finish(recorded, started, ANSWERS_IN_SNAPSHOT);
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0); /* to spare a board's RAM */
    replay(&recorded_separator);
    /* A curve is slow to emulate, and far too slow with no floating-point unit. */
#if !defined(__SOFTFP__) && !defined(__riscv_float_abi_soft)
    free(replay_to_the_snapshot(&recorded_curve).learner);
#endif
    replay(&recorded_disjunction);
    return ferror(stdout);
}
