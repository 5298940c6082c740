/* The small separator, on a pool. */
#define PROFILE small_separator
#define PROFILE_BYTES SMALL_SEPARATOR_BYTES
#include "pool.h"
