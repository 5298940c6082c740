/* Reads the snapshots that replay.c printed on another machine, and finishes its runs from them. */
#include "replay.h"

static void take_over(const recorded_run *recorded) {
    static char line[1 << 17];
    static uint8_t snapshot[sizeof line / 2];
    guarded_learner started = start(recorded);
    size_t bytes;

    CHECK(fgets(line, sizeof line, stdin) != NULL);
    bytes = strlen(line) / 2;
    for (size_t i = 0; i < bytes; i++) {
        char digits[] = {line[2 * i], line[2 * i + 1], '\0'};
        snapshot[i] = (uint8_t)strtoul(digits, NULL, 16);
    }
    OK(dbal_restore(started.learner, snapshot, bytes));
    finish(recorded, started, handover(recorded));
}

int main(void) {
    take_over(&recorded_separator);
    take_over(&recorded_disjunction);
    return 0;
}
