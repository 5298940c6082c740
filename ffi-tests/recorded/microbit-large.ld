/* The micro:bit's core, with the memory that only an emulator can give it. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 512K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 512K
}
INCLUDE cortex-m.ld
