// The host refills registered memory that a queued copy has yet to read.
// SAYS changed the source
#include "../sample.h"

int main() {
    OnDevice<int> b(2048);
    std::vector<int> chunk(1024);
    OK(cudaHostRegister(chunk.data(), 1024 * sizeof(int), 0));
    for (int round = 0; round < 2; round++) {
        chunk.assign(1024, round + 1);
        OK(cudaMemcpyAsync(b.data + 1024 * round, chunk.data(), 1024 * sizeof(int), cudaMemcpyHostToDevice)); // FAULT
#ifdef FIXED
        OK(cudaDeviceSynchronize());
#endif
    }
    show("result", b.back());
    OK(cudaHostUnregister(chunk.data()));
}
