// A copy runs past the end of a global array on the host.
// SAYS results, has only
#include "../sample.h"

#ifdef FIXED
int results[64];
#else
int results[16]; // FAULT
#endif

int main() {
    OnDevice<int> b(smallValues<int>(64));
    cudaMemcpy(results, b.data, 64 * sizeof(int), cudaMemcpyDeviceToHost); // FAULT
    printf("%d\n", results[3]);
}
