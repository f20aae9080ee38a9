// A right answer in another style: one attribute in place of the struct, and the total as an argument.
#include <cstdio>

#include "check.h"

static __global__ void lastOneSpeaks(long long total) {
    const long long place = 1LL * blockIdx.x * blockDim.x + threadIdx.x;
    if (place + 1 != total) return;
    printf("Block %d, thread %d: ", int(blockIdx.x), int(threadIdx.x));
    printf("the last of %lld threads\n", total);
}

static int countSms() {
    int device = 0, sms = 0;
    CHECK(cudaGetDevice(&device));
    CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
    return sms;
}

void launchForDevice(int each, int size) {
    static const int sms = countSms();
    lastOneSpeaks<<<sms * each, size>>>(1LL * sms * each * size);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
}

int main() {
    launchForDevice(4, 64);
    std::puts("Host: done.");
}
