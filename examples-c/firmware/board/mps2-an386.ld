/* Arm's MPS2 board with the AN386 image: a Cortex-M4F. Its code memory stands in for flash. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4M
}
INCLUDE cortex-m.ld
