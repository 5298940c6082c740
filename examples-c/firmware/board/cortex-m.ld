/* The layout for any Cortex-M. A board's script defines FLASH and RAM, and includes this. */
ENTRY(reset)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text .text.*) *(.rodata .rodata.*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx .ARM.exidx.*) } > FLASH

    .data : ALIGN(8) { data_start = .; *(.data .data.*) data_end = .; } > RAM AT > FLASH
    data_image = LOADADDR(.data);
    .bss : ALIGN(8) { bss_start = .; *(.bss .bss.* COMMON) bss_end = .; } > RAM

    /* newlib's heap grows up from here, towards the stack. */
    end = ALIGN(8);
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
