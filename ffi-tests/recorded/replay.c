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
    uint8_t part[60];
    OK(dbal_save_in_parts(learner, DBAL_SAVE_EVERYTHING, part, sizeof part, write, context));
}

static void replay(const recorded_run *recorded) {
    expected_bytes expected = {recorded->snapshot, recorded->snapshot_bytes};
    dbal_learner *learner = start(recorded);

    answer(recorded, learner, 0, ANSWERS_IN_SNAPSHOT);
    save(learner, compare_part, &expected);
    CHECK(expected.left == 0);
    answer(recorded, learner, ANSWERS_IN_SNAPSHOT, handover(recorded));
    save(learner, print_part, NULL);
    putchar('\n');
    finish(recorded, learner, handover(recorded));

    learner = start(recorded);
    OK(dbal_restore(learner, recorded->snapshot, recorded->snapshot_bytes));
    finish(recorded, learner, ANSWERS_IN_SNAPSHOT);
}

int main(void) {
    /* The micro:bit has no room for the C library's own buffer. */
    static char buffer[64];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    replay(&recorded_separator);
    replay(&recorded_disjunction);
    return fflush(stdout) != 0;
}
