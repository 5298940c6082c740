/* QEMU's RISC-V "virt" board. picolibc supplies the layout and the start-up code. */
__flash = 0x80000000;
__flash_size = 4M;
__ram = 0x80400000;
__ram_size = 16M;
__stack_size = 64K;
INCLUDE picolibc.ld
