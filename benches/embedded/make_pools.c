/* Prints the C source of the pools that world.h declares. */
#include <stdio.h>

#include "../../examples-c/firmware/random.h"
#include "world.h"

static uint32_t state;

static int reading(void) { return (int)random_bell(&state, 1000); }

/* Eight items, each on one time in four. */
static int items(void) {
    uint32_t half_on = random_below(&state, 256);
    return (int)(half_on & random_below(&state, 256));
}

static void print_pool(const char *declaration, int width, int (*value)(void)) {
    printf("const %s[%d][%d] = {\n", declaration, POOL_ROWS, width);
    for (int row = 0; row < POOL_ROWS; row++) {
        for (int k = 0; k < width; k++) printf("%s%d", k ? ", " : "{", value());
        puts("},");
    }
    puts("};");
}

int main(void) {
    puts("#include <stdint.h>");
    print_pool("int16_t readings", SMALL_SEPARATOR_DIM, reading);
    print_pool("uint8_t item_sets", SMALL_DISJUNCTION_DIM / 8, items);
    return 0;
}
