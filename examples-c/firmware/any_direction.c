/* For a Cortex-M4F: a fault throws some of 16 sensors off, each time others and either way. Normal
 * readings lie in the middle of the faults, so a curve tells them apart and a separator cannot.
 *
 *     make run TARGET=thumbv7em-none-eabihf PROGRAM=examples-c/firmware/any_direction.c
 */
#include "profile.h"
#include "random.h"
#include "require.h"

enum { SENSORS = SMALL_SEPARATOR_DIM, FAULT_PERCENT = 15, READINGS = 5000, SCORED = 2000 };

static uint64_t memory[(SMALL_CURVE_BYTES + SMALL_RESERVOIR_BYTES) / 8];

/* Stands in for the sensors, and returns what the operator would say: 1 for a fault. */
static int32_t read_sensors(int16_t reading[SENSORS]) {
    static uint32_t random;
    const int32_t at_fault = random_below(&random, 100) < FAULT_PERCENT;
    for (int k = 0; k < SENSORS; k++) {
        int32_t level = random_bell(&random, 100);
        if (at_fault && random_below(&random, 2)) level += random_below(&random, 2) ? 400 : -400;
        reading[k] = (int16_t)(500 * k + level * (1 + k % 7));
    }
    return at_fault;
}

static void watch(const char *name, const dbal_class *model) {
    int16_t reading[SENSORS] = {0};
    const dbal_rows row = dbal_rows_i16(reading, 1, SENSORS);
    dbal_config config;
    dbal_learner *learner;
    int labels = 0, wrong = 0;

    require(small_settings(&config, model));
    as_small_stream(&config);
    require(dbal_init(&config, memory, sizeof memory, &learner));
    for (int time = 0; time < READINGS; time++) {
        int32_t at_fault = read_sensors(reading), lamp;
        size_t id;
        require(dbal_predict(learner, &row, &lamp));
        wrong += time >= READINGS - SCORED && lamp != at_fault;
        if (require(dbal_offer(learner, &row, &id)) == DBAL_OK) {
            require(dbal_tell(learner, id, at_fault));
            labels++;
        }
    }
    printf("%s: %d labels, wrong on %d of the last %d readings\n", name, labels, wrong, SCORED);
}

int main(void) {
    watch("curve", DBAL_SMALL_CURVE);
    watch("separator", DBAL_SMALL_SEPARATOR);
    return 0;
}
