/* Arm's MPS2 board with the AN386 image: a Cortex-M4F. Its code memory stands in for flash, and
 * RAM is its PSRAM, which has room for a learner at the default settings. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M
    RAM (rw) : ORIGIN = 0x21000000, LENGTH = 16M
}
INCLUDE cortex-m.ld
