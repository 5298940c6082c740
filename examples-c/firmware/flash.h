/* What slots.c needs of a flash driver. The flash is read like memory. */
#ifndef FLASH_H
#define FLASH_H

#include <stddef.h>
#include <stdint.h>

enum { FLASH_PAGE_BYTES = 512, FLASH_PAGES = 128 };

/* The pages lie one after another. */
const uint8_t *flash_page(size_t page);

/* Sets every bit of a page. Like flash_program, it returns 0 for success. */
int flash_erase(size_t page);

/* Writes to the start of a page. It can only clear bits, so the page must have been erased. */
int flash_program(size_t page, const void *data, size_t bytes);

#endif
