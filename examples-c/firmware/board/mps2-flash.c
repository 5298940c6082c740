/* The board has no flash, so this treats a part of its code memory by flash's rules. */
#include <string.h>

#include "../flash.h"

/* From mps2-an386.ld. */
extern uint8_t storage[FLASH_PAGES][FLASH_PAGE_BYTES];

const uint8_t *flash_page(size_t page) { return storage[page]; }

int flash_erase(size_t page) {
    memset(storage[page], 0xFF, FLASH_PAGE_BYTES);
    return 0;
}

int flash_program(size_t page, const void *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) storage[page][i] &= ((const uint8_t *)data)[i];
    return memcmp(storage[page], data, bytes) != 0;
}
