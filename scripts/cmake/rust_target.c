/* Names the Rust target that matches the C compiler and its flags. rust-target.cmake reads the
 * name out of the compiled object. */
#if defined(__linux__) && defined(__aarch64__) && defined(__AARCH64EL__)
#define NAME "aarch64-unknown-linux-gnu"
#elif defined(__linux__) && defined(__x86_64__)
#define NAME "x86_64-unknown-linux-gnu"
#elif defined(__linux__) || defined(__ARMEB__)
#define NAME ""
#elif defined(__ARM_ARCH_6M__)
#define NAME "thumbv6m-none-eabi"
#elif defined(__ARM_ARCH_7EM__) && defined(__ARM_PCS_VFP)
#define NAME "thumbv7em-none-eabihf"
#elif defined(__ARM_ARCH_7EM__)
#define NAME "thumbv7em-none-eabi"
#elif __riscv_xlen == 32 && defined(__riscv_mul) && defined(__riscv_atomic) &&                     \
    defined(__riscv_compressed) && defined(__riscv_float_abi_soft)
#define NAME "riscv32imac-unknown-none-elf"
#else
#define NAME ""
#endif

const char rust_target[] = "rust-target<" NAME ">";
