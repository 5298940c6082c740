/* Uses dbal, another Rust library and libm in one program. */
#include <errno.h>
#include <math.h>

#include "../../check.h"

size_t other_digits(uint32_t number);

/* The C library's functions set errno, and Rust's copies of them do not. */
#define SETS_ERRNO(call) (errno = 0, isnan(call) && errno == EDOM)

int main(void) {
    volatile double minus_one = -1, zero = 0;
    dbal_config config;

    OK(dbal_config_default(&config, DBAL_SEPARATOR, 2));
    free(new_learner(&config, NULL));
    CHECK(other_digits(2017) == 4);

    CHECK(SETS_ERRNO(sqrt(minus_one)));
    CHECK(SETS_ERRNO(fmod(minus_one, zero)));
    return 0;
}
