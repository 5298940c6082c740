/* The small curve, on a pool. */
#define PROFILE small_curve
#define PROFILE_BYTES SMALL_CURVE_BYTES
#include "pool.h"
