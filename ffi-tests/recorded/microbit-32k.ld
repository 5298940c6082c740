/* The micro:bit's nRF51822, in its variant with 32 KiB of RAM. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}
INCLUDE cortex-m.ld
