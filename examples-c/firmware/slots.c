/* A slot is a page for its mark, and then a snapshot. A save never touches the slot that holds the
 * last good one. It erases the other's mark first and writes it last. */
#include "slots.h"

#include <string.h>

#include "flash.h"

enum { SLOT_PAGES = FLASH_PAGES / 2, SNAPSHOT_BYTES = (SLOT_PAGES - 1) * FLASH_PAGE_BYTES };

/* An erase or a write that is cut short moves bits only one way, so it cannot turn one mark into
 * another whose halves still agree. */
struct mark {
    uint32_t serial, inverse;
};

/* The pages of a slot that are still to be written. */
struct pages {
    size_t next, end;
};

static size_t mark_page(size_t slot) { return slot * SLOT_PAGES; }

/* Zero if the slot has no whole mark. */
static uint32_t serial_of(size_t slot) {
    struct mark mark;
    memcpy(&mark, flash_page(mark_page(slot)), sizeof mark);
    return mark.inverse == ~mark.serial ? mark.serial : 0;
}

static int restore_from(size_t slot, struct slots *slots, dbal_learner *learner) {
    slots->latest = slot;
    slots->serial = serial_of(slot);
    return slots->serial > 0 &&
           dbal_restore(learner, flash_page(mark_page(slot) + 1), SNAPSHOT_BYTES) == DBAL_OK;
}

int slots_restore(struct slots *slots, dbal_learner *learner) {
    size_t newer = serial_of(1) > serial_of(0);
    return restore_from(newer, slots, learner) || restore_from(1 - newer, slots, learner);
}

static int32_t write_page(void *context, const void *part, size_t bytes) {
    struct pages *pages = context;
    size_t page = pages->next++;
    return page == pages->end || flash_erase(page) || flash_program(page, part, bytes);
}

dbal_result slots_save(struct slots *slots, dbal_learner *learner) {
    static uint8_t part[FLASH_PAGE_BYTES];
    const size_t slot = 1 - slots->latest;
    const struct mark mark = {slots->serial + 1, ~(slots->serial + 1)};
    struct pages pages = {mark_page(slot) + 1, mark_page(slot) + SLOT_PAGES};
    dbal_result result;

    if (flash_erase(mark_page(slot))) return DBAL_ERROR_WRITE_FAILED;
    result =
        dbal_save_in_parts(learner, DBAL_SAVE_EVERYTHING, part, sizeof part, write_page, &pages);
    if (result != DBAL_OK) return result;
    if (flash_program(mark_page(slot), &mark, sizeof mark)) return DBAL_ERROR_WRITE_FAILED;

    slots->latest = slot;
    slots->serial = mark.serial;
    return DBAL_OK;
}
