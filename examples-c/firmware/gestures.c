/* For a Cortex-M4F or a desktop: learns five gestures from 16 features of a motion sensor. Four
 * were foreseen, and the fifth is added when the wearer first names it.
 *
 *     make build/firmware/gestures && build/firmware/gestures
 *     make run PROGRAM=examples-c/firmware/gestures.c TARGET=thumbv7em-none-eabihf
 */
#include "profile.h"
#include "random.h"
#include "require.h"

enum { FEATURES = SMALL_SEPARATOR_DIM, GESTURES = 5, FORESEEN = 4, RECORDED = 1000, SCORED = 2000 };

static const char *const names[GESTURES] = {"flick", "shake", "circle", "tap", "twist"};
static uint64_t memory[SMALL_MULTICLASS_BYTES / 8];

/* A product would keep its recordings in flash. */
static int16_t recordings[RECORDED][FEATURES];
static int32_t performed[RECORDED];

/* Stands in for the sensor, and returns which gesture the wearer would say that it was. */
static int32_t read_sensor(int16_t features[FEATURES]) {
    static uint32_t random;
    const uint32_t gesture = random_below(&random, GESTURES);
    uint32_t pattern = 1000 * gesture;
    for (int k = 0; k < FEATURES; k++) {
        const int32_t level = random_bell(&pattern, 120) + random_bell(&random, 100);
        features[k] = (int16_t)(500 * k + level * (1 + k % 7));
    }
    return (int32_t)gesture;
}

int main(void) {
    const dbal_rows pool = dbal_rows_i16(recordings[0], RECORDED, FEATURES);
    int16_t features[FEATURES] = {0};
    const dbal_rows latest = dbal_rows_i16(features, 1, FEATURES);
    dbal_config config;
    dbal_learner *learner;
    dbal_result outcome;
    size_t row, labels[GESTURES], classes;
    int32_t newest = FORESEEN - 1;
    int wrong = 0;

    for (int i = 0; i < RECORDED; i++) performed[i] = read_sensor(recordings[i]);
    require(small_multiclass(&config));
    config.classes = FORESEEN;
    config.epsilon = 0.03F; /* the default would take more labels than the log holds */
    require(dbal_init(&config, memory, sizeof memory, &learner));
    require(dbal_set_pool(learner, &pool));
    while ((outcome = require(dbal_ask(learner, &row))) == DBAL_OK) {
        if (performed[row] > newest) require(dbal_add_class(learner, &newest));
        require(dbal_tell(learner, row, performed[row]));
    }

    require(dbal_labels_by_class(learner, labels, GESTURES, &classes));
    for (size_t k = 0; k < classes; k++) printf("%s: %d labels\n", names[k], (int)labels[k]);
    for (int i = 0; i < SCORED; i++) {
        int32_t gesture = read_sensor(features), guess;
        require(dbal_predict(learner, &latest, &guess));
        wrong += guess != gesture;
    }
    printf("%s, wrong on %d of %d new gestures\n",
           outcome == DBAL_CONVERGED ? "converged" : "stopped", wrong, SCORED);
    return 0;
}
