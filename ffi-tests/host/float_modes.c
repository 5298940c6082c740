/* A host program may change the rounding or flush tiny numbers to zero, as audio code and
 * -ffast-math do. The questions may then differ, but dbal must learn as well, and give no NaN. */
#include <fenv.h>
#include <float.h>
#include <math.h>

#include "../check.h"

#ifdef __x86_64__
#include <pmmintrin.h>

static void flush_to_zero(void) {
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
}
#else
static void flush_to_zero(void) {
    __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1U << 24);
}
#endif

enum { ROWS = 1000, DIM = 6 };

static float numbers[ROWS][DIM], switches[ROWS][DIM];
static int32_t separated[ROWS], either[ROWS];

/* The rule rests on the first three columns. The fourth is subnormal, and the fifth constant. */
static void make_rows(void) {
    static const double units[DIM] = {1, 1e-20, 1e29, 1e-41, 0, 1};
    for (size_t row = 0; row < ROWS; row++) {
        double x[DIM];
        for (size_t k = 0; k < DIM; k++) {
            x[k] = next_random() % 2001 / 1000.0 - 1;
            numbers[row][k] = (float)(x[k] * units[k]);
            switches[row][k] = x[k] > 0.5 ? 1 : 0;
        }
        separated[row] = x[0] - x[1] + x[2] > 0.2;
        either[row] = x[0] > 0.5 || x[2] > 0.5;
    }
}

static void learns(const dbal_class *model, uint32_t noise, const float *data,
                   const int32_t *labels) {
    static float chances[ROWS];
    const dbal_rows pool = dbal_rows_f32(data, ROWS, DIM);
    dbal_config config;
    dbal_learner *learner;
    size_t wrong = 0;

    OK(dbal_config_default(&config, model, DIM));
    config.noise = noise;
    learner = new_learner(&config, &pool);
    CHECK(run(learner, labels) == DBAL_CONVERGED);
    CHECK(isfinite(status_of(learner).diameter) && isfinite(status_of(learner).noise));
    OK(dbal_predict_proba(learner, &pool, chances));
    for (size_t row = 0; row < ROWS; row++) {
        CHECK(chances[row] >= 0 && chances[row] <= 1);
        wrong += (chances[row] > 0.5F) != labels[row];
    }
    CHECK(wrong < ROWS / 25);
    free(learner);
}

/* With no bias to lengthen it, the second row has a square that is subnormal. */
static void learns_beside_a_tiny_row(float tiny) {
    const float rows[3][2] = {{1, 1}, {tiny, -tiny}, {1, 0.4F}};
    const dbal_rows pool = dbal_rows_f32(rows[0], 3, 2);
    float chances[3];
    dbal_config config;
    dbal_learner *learner;

    OK(dbal_config_default(&config, DBAL_SEPARATOR, 2));
    config.noise = DBAL_NOISE_NONE;
    config.bias = config.standardize = 0;
    learner = new_learner(&config, &pool);
    for (size_t row = 0; row < 3; row++) {
        OK(dbal_tell(learner, row, 1));
        OK(dbal_predict_proba(learner, &pool, chances));
        CHECK(chances[0] > 0.5F);
    }
    free(learner);
}

static void with_each_rounding(void) {
    static const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (size_t i = 0; i < 4; i++) {
        CHECK(fesetround(roundings[i]) == 0);
        for (uint32_t noise = DBAL_NOISE_AUTO; noise <= DBAL_NOISE_NONE; noise++) {
            learns(DBAL_SEPARATOR, noise, numbers[0], separated);
            learns(DBAL_DISJUNCTION, noise, switches[0], either);
        }
        learns_beside_a_tiny_row(3e-20F);
        learns_beside_a_tiny_row(3e-21F);
        CHECK(fegetround() == roundings[i]);
    }
}

int main(void) {
    volatile float least = FLT_MIN;
    make_rows();
    with_each_rounding();
    flush_to_zero();
    CHECK(least / 2 == 0);
    with_each_rounding();
    return 0;
}
