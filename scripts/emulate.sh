#!/bin/sh
# Runs a program under QEMU. Its output and its exit code are this script's.
#
#     emulate.sh MACHINE PROGRAM
#
# MACHINE is a Rust target, or one of `qemu-x86_64 -cpu help`.
set -eu

# Semihosting carries the output. With -icount, the board's clocks count instructions.
board='-display none -monitor none -serial none -icount shift=0 -chardev stdio,id=console
    -semihosting-config enable=on,target=native,chardev=console -kernel'

# A program for the micro:bit uses only the memory that its linker script gives it.
memory='-global nrf51-soc.sram-size=524288 -global nrf51-soc.flash-size=524288'
case $1 in
thumbv6m-*) qemu="qemu-system-arm -M microbit $memory $board" ;;
thumbv7em-*) qemu="qemu-system-arm -M mps2-an386 $board" ;;
riscv32*) qemu="qemu-system-riscv32 -M virt -bios none $board" ;;
aarch64-*) qemu='qemu-aarch64' ;;
*) qemu="qemu-x86_64 -cpu $1,check=off" ;;
esac
# shellcheck disable=SC2086 # one argument a word is intended
exec $qemu "$2"
