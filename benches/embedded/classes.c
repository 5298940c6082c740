/* The small separator among five classes, on a pool. */
#define PROFILE small_multiclass
#define PROFILE_BYTES SMALL_MULTICLASS_BYTES
#include "pool.h"
