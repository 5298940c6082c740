/* For a Cortex-M4F: learns to warn of a machine's faults from its sensors, by asking the operator
 * now and then. It saves each answer to flash, and goes on from there after a reset.
 *
 *     make run TARGET=thumbv7em-none-eabihf PROGRAM=examples-c/firmware/detector.c
 */
#include "machine.h"
#include "profile.h"
#include "require.h"
#include "slots.h"

/* Learning gets so many steps between two readings, and so never holds up the lamp. */
enum { STEPS_PER_READING = 4, READINGS_PER_QUESTION = 50 };

static uint64_t memory[SMALL_STREAM_BYTES / 8];

static void report(const char *event, const dbal_learner *learner) {
    dbal_status status;
    require(dbal_get_status(learner, &status));
    printf("%s, labels: %lu\n", event, (unsigned long)status.labels);
}

int main(void) {
    int16_t features[FEATURES] = {0};
    const dbal_rows reading = dbal_rows_i16(features, 1, FEATURES);
    dbal_config config;
    dbal_learner *learner;
    struct slots slots;

    require(small_stream(&config));
    config.rows_per_question = READINGS_PER_QUESTION;
    require(dbal_init(&config, memory, sizeof memory, &learner));
    report(slots_restore(&slots, learner) ? "resumed" : "started", learner);

    while (read_sensors(features)) {
        int32_t at_fault;
        size_t id;

        require(dbal_predict(learner, &reading, &at_fault));
        set_lamp(at_fault);

        if (poll_operator(&id, &at_fault)) {
            require(dbal_record(learner, id, at_fault));
            require(slots_save(&slots, learner));
            report("saved", learner);
        }

        /* dbal_offer would first finish all the work, so readings go by until there is none. */
        if (require(dbal_work(learner, STEPS_PER_READING)) == DBAL_MORE_WORK) continue;
        if (require(dbal_offer(learner, &reading, &id)) == DBAL_OK) ask_operator(id);
    }
    return 0;
}
