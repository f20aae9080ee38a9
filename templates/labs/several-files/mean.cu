#include <centre.h>

#include "check.h"

float meanOf(const float *d_samples, int n) {
    // TODO: Add up the samples in a kernel, with blocks of BLOCK threads.
    return 0;
}
