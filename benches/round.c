/* Times rounds of ask and tell with default settings, to compare the bindings with.
 *
 *     round ROWS DIM SEED MOST_LABELS < (the rows as floats, then their labels as bytes)
 *
 * Prints the labels used and the seconds taken, from dbal_init to the stop. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "dbal.h"

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "round: could not %s\n", what);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    require(argc == 5, "read ROWS DIM SEED MOST_LABELS");
    size_t rows = strtoul(argv[1], NULL, 10), dim = strtoul(argv[2], NULL, 10);
    size_t most_labels = strtoul(argv[4], NULL, 10), used = 0, bytes, row;
    float *data = malloc(rows * dim * sizeof *data);
    uint8_t *labels = malloc(rows);
    require(data && fread(data, dim * sizeof *data, rows, stdin) == rows, "read the rows");
    require(labels && fread(labels, 1, rows, stdin) == rows, "read the labels");

    dbal_config config;
    dbal_config_default(&config, DBAL_SEPARATOR, dim);
    config.seed = strtoul(argv[3], NULL, 10);
    require(dbal_memory_size(&config, &bytes) == DBAL_OK, "size the learner");
    void *memory = malloc(bytes);
    dbal_rows pool = dbal_rows_f32(data, rows, dim);
    dbal_learner *learner;

    clock_t start = clock();
    require(dbal_init(&config, memory, bytes, &learner) == DBAL_OK, "make the learner");
    require(dbal_set_pool(learner, &pool) == DBAL_OK, "set the pool");
    for (; used < most_labels && dbal_ask(learner, &row) == DBAL_OK; used++)
        require(dbal_tell(learner, row, labels[row]) == DBAL_OK, "tell a label");
    printf("%zu %f\n", used, (double)(clock() - start) / CLOCKS_PER_SEC);

    free(memory);
    free(labels);
    free(data);
    return 0;
}
