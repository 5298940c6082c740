/* Times each call of the C library. benches/compare/features.py says how it is run. */
#define _POSIX_C_SOURCE 199309L /* NOLINT(bugprone-reserved-identifier) */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "dbal.h"

enum { FIRST_ROWS = 16, BATCH = 8, REPEATS = 5, OFFERS = 1000 };

typedef struct {
    float *values;
    uint8_t *labels;
    size_t rows, dim, rounds;
} problem;

typedef struct {
    dbal_learner *handle;
    void *memory;
} owned_learner;

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "calls: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static dbal_result checked(dbal_result result) {
    require(result >= 0, dbal_result_message(result));
    return result;
}

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    require(memory != NULL, "out of memory");
    return memory;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#define TIMED(name, statements)                                                                    \
    do {                                                                                           \
        double start = now();                                                                      \
        statements;                                                                                \
        printf("%s %.9f\n", name, now() - start);                                                  \
    } while (0)

static owned_learner make(const dbal_config *config) {
    size_t bytes;
    checked(dbal_memory_size(config, &bytes));
    owned_learner learner = {NULL, allocate(bytes)};
    checked(dbal_init(config, learner.memory, bytes, &learner.handle));
    return learner;
}

static void time_snapshot(dbal_learner *learner) {
    size_t bytes;
    void *snapshot;
    TIMED("save", {
        checked(dbal_snapshot_size(learner, DBAL_SAVE_EVERYTHING, &bytes));
        snapshot = allocate(bytes);
        checked(dbal_save(learner, DBAL_SAVE_EVERYTHING, snapshot, bytes, &bytes));
    });
    dbal_config config = {.struct_size = sizeof config};
    owned_learner copy;
    TIMED("restore", {
        checked(dbal_config_from_snapshot(&config, snapshot, bytes));
        copy = make(&config);
        checked(dbal_restore(copy.handle, snapshot, bytes));
    });
    free(copy.memory);
    free(snapshot);
}

static size_t time_batch(dbal_learner *learner, const uint8_t *labels) {
    size_t batch[BATCH], count, asked = 0;
    int32_t answers[BATCH];
    TIMED("batch", checked(dbal_ask_batch(learner, batch, BATCH, &count)));
    for (size_t place = 0; place < count; place++) {
        answers[place] = labels[batch[place]];
        asked += batch[place];
    }
    checked(dbal_tell_many(learner, batch, answers, count));
    return asked;
}

static size_t time_pool(const problem *data, dbal_config config) {
    dbal_rows first = dbal_rows_f32(data->values, FIRST_ROWS, data->dim);
    dbal_rows pool = dbal_rows_f32(data->values, data->rows, data->dim);
    owned_learner learner;
    TIMED("init", {
        learner = make(&config);
        checked(dbal_set_pool(learner.handle, &first));
    });
    TIMED("set pool", checked(dbal_set_pool(learner.handle, &pool)));

    size_t earliest[REPEATS] = {0}, row, asked = 0;
    for (size_t round = 0; round < data->rounds; round++) {
        TIMED("ask", require(dbal_ask(learner.handle, &row) == DBAL_OK, "no question"));
        TIMED("tell", checked(dbal_tell(learner.handle, row, data->labels[row])));
        if (round < REPEATS) earliest[round] = row;
        asked += row;
    }
    int32_t *predicted;
    TIMED("predict", {
        predicted = allocate(data->rows * sizeof *predicted);
        checked(dbal_predict(learner.handle, &pool, predicted));
    });
    free(predicted);
    time_snapshot(learner.handle);
    for (size_t repeat = 0; repeat < REPEATS; repeat++) {
        asked += time_batch(learner.handle, data->labels);
        TIMED("forget", checked(dbal_forget(learner.handle, earliest[repeat])));
    }
    free(learner.memory);
    return asked;
}

static size_t time_stream(const problem *data, dbal_config config) {
    config.source = DBAL_STREAM;
    owned_learner learner = make(&config);
    size_t id, asked = 0;
    for (size_t row = 0; row < OFFERS; row++) {
        dbal_rows one = dbal_rows_f32(data->values + row * data->dim, 1, data->dim);
        dbal_result result;
        TIMED("offer", result = checked(dbal_offer(learner.handle, &one, &id)));
        if (result != DBAL_OK) continue;
        checked(dbal_tell(learner.handle, id, data->labels[row]));
        asked += row;
    }
    free(learner.memory);
    return asked;
}

int main(int argc, char **argv) {
    require(argc == 6, "the arguments are FILE ROWS DIM LABELS PASSES");
    size_t rows = strtoul(argv[2], NULL, 10), dim = strtoul(argv[3], NULL, 10);
    require(rows >= OFFERS, "too few rows");
    problem data = {allocate(rows * dim * sizeof(float)), allocate(rows), rows, dim,
                    strtoul(argv[4], NULL, 10)};
    FILE *file = fopen(argv[1], "rb");
    require(file && fread(data.values, dim * sizeof(float), rows, file) == rows, "no rows");
    require(fread(data.labels, 1, rows, file) == rows, "no labels");
    fclose(file);

    dbal_config config;
    checked(dbal_config_default(&config, DBAL_SEPARATOR, dim));
    config.epsilon = 0;
    for (size_t passes = strtoul(argv[5], NULL, 10); passes > 0; passes--) {
        size_t asked = time_pool(&data, config);
        printf("asked %zu\n", asked + time_stream(&data, config));
    }
    free(data.labels);
    free(data.values);
    return 0;
}
