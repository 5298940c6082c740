/* Simulates the machine, its operator, and a supply that fails once and resets the board. */
#include "machine.h"

#include <stdio.h>

#include "random.h"

enum { READINGS = 12000, RESET_AT = 3000, SCORED = 2000, ANSWER_DELAY = 20, SLIP_PERCENT = 2 };

/* The world goes on through a reset. From mps2-an386.ld; QEMU starts it at zero. */
extern struct { uint32_t time, random; } retained;

static int32_t fault_now;
static uint32_t wrong_lamps;

/* A reset clears the operator's display. */
static struct {
    size_t id;
    int32_t answer;
    uint32_t due;
} question;

static void reset_board(void) {
    printf("reading %d: the supply fails\n", RESET_AT);
    fflush(stdout);
    *(volatile uint32_t *)0xE000ED0C = 0x05FA0004; /* AIRCR: its key, and SYSRESETREQ */
    for (;;) continue;
}

int read_sensors(int16_t features[FEATURES]) {
    int32_t strain = 0;

    if (++retained.time == RESET_AT) reset_board();
    if (retained.time > READINGS) {
        printf("the lamp was wrong on %lu of the last %d readings\n", (unsigned long)wrong_lamps,
               SCORED);
        return 0;
    }
    /* Each sensor has its own offset and gain. Some matter more than others, and some not at all.
     */
    for (int k = 0; k < FEATURES; k++) {
        int32_t level = random_bell(&retained.random, 100);
        features[k] = (int16_t)(500 * k + level * (1 + k % 7));
        strain += (k % 5 - 2) * level;
    }
    fault_now = strain > 400;
    return 1;
}

void set_lamp(int32_t on) { wrong_lamps += retained.time > READINGS - SCORED && on != fault_now; }

void ask_operator(size_t id) {
    question.id = id;
    question.answer = fault_now ^ (random_below(&retained.random, 100) < SLIP_PERCENT);
    question.due = retained.time + ANSWER_DELAY;
}

int poll_operator(size_t *id, int32_t *at_fault) {
    *id = question.id;
    *at_fault = question.answer;
    return retained.time == question.due;
}
