// A time is asked for between events of which one was never recorded, and the error goes unread.
// SAYS never recorded
#include "../sample.h"

int main() {
    cudaEvent_t start, stop;
    float ms = -1;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
#ifdef FIXED
    cudaEventRecord(start);
#endif
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop); // FAULT
    printf("timed: %d\n", ms >= 0);
}
