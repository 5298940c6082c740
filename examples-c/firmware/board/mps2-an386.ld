/* Arm's MPS2 board with the AN386 image: a Cortex-M4F. Its code memory stands in for flash, and
 * RAM is its PSRAM, which has room for a learner at the default settings. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M - 64K
    RAM (rw) : ORIGIN = 0x21000000, LENGTH = 16M
}
/* A reset leaves these as they were: the last 64 KiB of the code memory, and a RAM of their own. */
storage = ORIGIN(FLASH) + LENGTH(FLASH);
retained = 0x20000000;
INCLUDE cortex-m.ld
