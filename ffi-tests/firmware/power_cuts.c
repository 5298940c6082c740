/* Cuts the power at every byte that the detector's save erases or writes. This file is the flash
 * driver for the example's own slots.c. */
#include "../../examples-c/firmware/flash.h"
#include "../../examples-c/firmware/profile.h"
#include "../../examples-c/firmware/slots.h"
#include "../check.h"

static uint8_t flash[FLASH_PAGES][FLASH_PAGE_BYTES];

/* So many more bytes change whole. Of the next, only `torn_bits` do, and then nothing does. */
static size_t power;
static uint8_t torn_bits;
static int powered;

static void supply(size_t bytes, uint8_t bits) {
    power = bytes;
    torn_bits = bits;
    powered = 1;
}

static int change(uint8_t *page, const uint8_t *wanted, size_t bytes) {
    size_t whole = bytes < power ? bytes : power;
    if (!powered) return 1;
    memcpy(page, wanted, whole);
    power -= whole;
    powered = whole == bytes;
    if (!powered) page[whole] ^= (page[whole] ^ wanted[whole]) & torn_bits;
    return !powered;
}

static uint8_t erased[FLASH_PAGE_BYTES];

const uint8_t *flash_page(size_t page) { return flash[page]; }

int flash_erase(size_t page) { return change(flash[page], erased, FLASH_PAGE_BYTES); }

int flash_program(size_t page, const void *data, size_t bytes) {
    CHECK(!powered || memcmp(flash[page], erased, bytes) == 0);
    return change(flash[page], data, bytes);
}

/* A learner with its memory, which may be copied. */
struct device {
    uint64_t memory[SMALL_STREAM_BYTES / 8];
};

static dbal_learner *learner_of(struct device *device) { return (dbal_learner *)device->memory; }

static void boot(struct device *device, struct slots *slots) {
    dbal_config config;
    dbal_learner *learner;
    OK(small_stream(&config));
    config.epsilon = 0;
    OK(dbal_init(&config, device->memory, sizeof device->memory, &learner));
    slots_restore(slots, learner);
}

static uint32_t labels_of(struct device *device) { return status_of(learner_of(device)).labels; }

/* Reboots, and returns how many labels there then are. They are `latest`'s first so many. */
static uint32_t labels_after_reboot(struct slots *slots, struct device *latest) {
    static struct device device;
    dbal_entry found[SMALL_SEPARATOR_MAX_LABELS], given[SMALL_SEPARATOR_MAX_LABELS];
    size_t found_count, given_count;

    boot(&device, slots);
    OK(dbal_entries(learner_of(&device), found, SMALL_SEPARATOR_MAX_LABELS, &found_count));
    OK(dbal_entries(learner_of(latest), given, SMALL_SEPARATOR_MAX_LABELS, &given_count));
    CHECK(found_count <= given_count && memcmp(found, given, found_count * sizeof *found) == 0);
    return labels_of(&device);
}

static void record_one_label(struct device *device) {
    int16_t reading[SMALL_SEPARATOR_DIM] = {0};
    dbal_rows row = dbal_rows_i16(reading, 1, SMALL_SEPARATOR_DIM);
    dbal_result result;
    size_t id;
    do {
        for (int k = 0; k < SMALL_SEPARATOR_DIM; k++) reading[k] = (int16_t)(next_random() % 1000);
    } while ((result = dbal_offer(learner_of(device), &row, &id)) == DBAL_PASS);
    OK(result);
    OK(dbal_record(learner_of(device), id, reading[0] > reading[1]));
}

/* Whatever a cut has left, the next save must spare it, and if finished must take its place. */
static void check_next_save(struct slots slots, uint32_t labels, struct device *next) {
    supply((size_t)3 * FLASH_PAGE_BYTES, 0);
    CHECK(slots_save(&slots, learner_of(next)) == DBAL_ERROR_WRITE_FAILED);
    CHECK(labels_after_reboot(&slots, next) == labels);
    supply(SIZE_MAX, 0);
    OK(slots_save(&slots, learner_of(next)));
    CHECK(labels_after_reboot(&slots, next) == labels_of(next));
}

/* Tries each cut of the save of `device`'s last label, and leaves the flash as it was. */
static void cut_everywhere(struct slots before, struct device *device, uint8_t bits) {
    static uint8_t flash_before[sizeof flash];
    static struct device next;
    const uint32_t labels = labels_of(device);
    dbal_result result = DBAL_ERROR_WRITE_FAILED;
    size_t cut, snapshot_bytes;

    next = *device;
    record_one_label(&next);
    memcpy(flash_before, flash, sizeof flash);
    for (cut = 0; result != DBAL_OK; cut++) {
        struct slots slots = before;
        uint32_t kept;

        supply(cut, bits);
        result = slots_save(&slots, learner_of(device));
        CHECK(result == (powered ? DBAL_OK : DBAL_ERROR_WRITE_FAILED));
        kept = labels_after_reboot(&slots, device);
        CHECK(kept == labels || (kept == labels - 1 && result != DBAL_OK));
        check_next_save(slots, kept, &next);
        memcpy(flash, flash_before, sizeof flash);
    }
    OK(dbal_snapshot_size(learner_of(device), DBAL_SAVE_EVERYTHING, &snapshot_bytes));
    CHECK(cut > 2 * snapshot_bytes);
    printf("label %u, torn bits %02x: %zu cuts\n", labels, bits, cut - 1);
}

/* Damage that comes later, to a save that was whole, costs only that save. */
static void check_decay(struct slots slots, struct device *device) {
    const uint32_t labels = labels_of(device);
    flash[slots.latest * (FLASH_PAGES / 2) + 2][0] ^= 1;
    CHECK(labels_after_reboot(&slots, device) == labels - 1);
    check_next_save(slots, labels - 1, device);
}

int main(int argc, char **argv) {
    static struct device device;
    /* The first saves meet a blank slot, then a used one. The last is nearly the largest. */
    const int thorough = argc > 1 && strcmp(argv[1], "--thorough") == 0;
    const uint32_t last = SMALL_SEPARATOR_MAX_LABELS - 1;
    struct slots slots;

    memset(erased, 0xFF, sizeof erased);
    memset(flash, 0xFF, sizeof flash);
    boot(&device, &slots);
    for (uint32_t label = 1; label <= last; label++) {
        record_one_label(&device);
        if (label == 3 || (thorough && (label <= 4 || label == last))) {
            cut_everywhere(slots, &device, 0x5A);
            if (thorough) cut_everywhere(slots, &device, 0);
        }
        supply(SIZE_MAX, 0);
        OK(slots_save(&slots, learner_of(&device)));
    }
    check_decay(slots, &device);
    return 0;
}
