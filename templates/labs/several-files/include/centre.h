#pragma once

// Both take device memory.
float meanOf(const float *d_samples, int n);
void shiftBy(float *d_samples, int n, float amount);
