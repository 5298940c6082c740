/* What both programs do about a refused call. A product would log it, and reset. */
#ifndef REQUIRE_H
#define REQUIRE_H

#include <stdio.h>
#include <stdlib.h>

#include "dbal.h"

/* Passes on any outcome. It prints an error as a number, since the messages take flash. */
static inline dbal_result require(dbal_result result) {
    if (result < 0) {
        printf("dbal: error %d\n", (int)result);
        exit(EXIT_FAILURE);
    }
    return result;
}

#endif
