/* The machine that the detector watches, and the person who runs it. */
#ifndef MACHINE_H
#define MACHINE_H

#include "profile.h"

enum { FEATURES = SMALL_SEPARATOR_DIM };

/* Waits for the sensors' next reading. Returns 0 once the machine is switched off. */
int read_sensors(int16_t features[FEATURES]);

/* Lights the warning lamp, or puts it out. */
void set_lamp(int32_t on);

/* Asks the operator whether the machine is at fault just now. */
void ask_operator(size_t id);

/* Returns 1, with the question's id, if an answer has come. */
int poll_operator(size_t *id, int32_t *at_fault);

#endif
