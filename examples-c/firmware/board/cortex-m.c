/* Start-up code for a Cortex-M under QEMU. Output and the exit code leave by semihosting. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From cortex-m.ld. */
extern char data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

void initialise_monitor_handles(void);
int main(void);

/* newlib's exit calls this, which the C runtime's own start-up files would have supplied. */
void _fini(void) {} /* NOLINT(bugprone-reserved-identifier) */

void reset(void) {
#ifdef __ARM_FP
    /* CPACR: the FPU is off after a reset. */
    *(volatile uint32_t *)0xE000ED88 |= 0xFU << 20;
    __asm__ volatile("dsb; isb" ::: "memory");
#endif
    memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
    initialise_monitor_handles();
    exit(main());
}

/* Ends the run, where a board would hang. */
static void fault(void) {
    static const char message[] = "hard fault\n";
    (void)write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILURE);
}

/* The other faults are disabled after a reset, and so arrive as hard faults. */
__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, fault, fault};
