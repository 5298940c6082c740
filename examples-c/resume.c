/* Answers a few questions and saves the learner. Run it again, and it goes on where it left off.
 *
 *     resume FILE QUESTIONS
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "dbal.h"

enum { ROWS = 5000, DIM = 4, MAX_LABELS = 256 };

static float data[ROWS][DIM];
static uint64_t memory[DBAL_MEMORY_SIZE(DBAL_SEPARATOR, DIM, MAX_LABELS) / 8];

static void check(dbal_result result) {
    if (result < 0) {
        fprintf(stderr, "dbal: %s\n", dbal_result_message(result));
        exit(EXIT_FAILURE);
    }
}

static void require(int holds, const char *path) {
    if (!holds) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

static void restore(dbal_learner *learner, const char *path) {
    static unsigned char snapshot[1 << 15];
    FILE *file = fopen(path, "rb");
    if (!file && errno == ENOENT) return;
    require(file != NULL, path);
    check(dbal_restore(learner, snapshot, fread(snapshot, 1, sizeof snapshot, file)));
    fclose(file);
}

/* Firmware would program a page of flash here. */
static int32_t write_page(void *file, const void *page, size_t bytes) {
    return fwrite(page, 1, bytes, file) != bytes;
}

/* The old snapshot stays until the new one is whole. */
static void save(dbal_learner *learner, const char *path) {
    unsigned char page[256];
    char draft[FILENAME_MAX];
    FILE *file;
    snprintf(draft, sizeof draft, "%s.new", path);
    require((file = fopen(draft, "wb")) != NULL, draft);
    check(dbal_save_in_parts(learner, DBAL_SAVE_EVERYTHING, page, sizeof page, write_page, file));
    require(fclose(file) == 0 && rename(draft, path) == 0, path);
}

int main(int argc, char **argv) {
    dbal_rows pool = dbal_rows_f32(&data[0][0], ROWS, DIM);
    dbal_config config;
    dbal_learner *learner;
    dbal_status status;
    dbal_result result = DBAL_OK;
    size_t row;

    if (argc != 3) {
        fprintf(stderr, "usage: resume FILE QUESTIONS\n");
        return EXIT_FAILURE;
    }
    for (row = 0; row < ROWS; row++)
        for (size_t k = 0; k < DIM; k++) data[row][k] = (float)(rand() % 1000);

    check(dbal_config_default(&config, DBAL_SEPARATOR, DIM));
    config.max_labels = MAX_LABELS;
    check(dbal_init(&config, memory, sizeof memory, &learner));
    restore(learner, argv[1]);
    check(dbal_set_pool(learner, &pool)); /* refused if a labelled row has changed */

    for (long left = strtol(argv[2], NULL, 10); left > 0; left--) {
        int32_t label;
        if ((result = dbal_ask(learner, &row)) != DBAL_OK) break;
        label = data[row][0] + data[row][1] > data[row][2] + 400;
        printf("row %zu: %d\n", row, (int)label);
        check(dbal_tell(learner, row, label));
        save(learner, argv[1]);
    }
    check(result);
    printf("%s\n", result == DBAL_OK ? "saved: run again to go on" : dbal_result_message(result));
    check(dbal_get_status(learner, &status));
    if (status.poor_fit) puts("poor fit: do not trust this separator, and try DBAL_CURVE");
    return 0;
}
