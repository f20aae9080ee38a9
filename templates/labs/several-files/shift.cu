#include <centre.h>

#include "check.h"

void shiftBy(float *d_samples, int n, float amount) {
    // TODO: Add the amount to each sample in a kernel.
}
