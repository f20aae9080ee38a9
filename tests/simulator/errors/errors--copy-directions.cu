// Every direction with every kind of pointer on each side, and the limits of pitched and symbol copies.
#include <cstdio>
__device__ int table[4];
#define SHOW(call) do { printf("%-78s %s\n", #call, cudaGetErrorName(call)); cudaGetLastError(); } while (0)
int main() {
    static char pageable[4096];
    char *device, *pinned;
    cudaMalloc(&device, 4096);
    cudaMemset(device, 0, 4096);
    cudaMallocHost(&pinned, 4096);
    char* places[] = {pageable, pinned, device};
    const char* names[] = {"pageable", "pinned", "device"};
    for (int kind = 0; kind <= 4; kind++)
        for (int to = 0; to < 3; to++)
            for (int from = 0; from < 3; from++) {
                cudaError_t error = cudaMemcpy(places[to], places[from] + 64, 16, (cudaMemcpyKind)kind);
                printf("kind %d, %s from %s: %s\n", kind, names[to], names[from], cudaGetErrorName(error));
            }
    SHOW(cudaMemcpy(device, pinned + 4000, 200, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(pinned, 0, 16));
    SHOW(cudaMemset(nullptr, 0, 0));
    SHOW(cudaMemcpy2D(device, 8, pageable, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 2048, pageable, 16, 16, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(device, 8, 0, 16, 2));
    SHOW(cudaMemcpyToSymbol(table, pageable, 20));
    SHOW(cudaMemcpyToSymbol(table, pageable, 8, 12));
    SHOW(cudaMemcpyToSymbol(table, pageable, 8, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(pageable, pageable, 8));
    SHOW(cudaMemcpy(table, pageable, 8, cudaMemcpyHostToDevice));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(pageable));
    SHOW(cudaHostUnregister(pageable));
    SHOW(cudaHostRegister(pageable, 4096, 0));
    SHOW(cudaHostRegister(pageable, 4096, 0));
    SHOW(cudaHostUnregister(pageable));
    SHOW(cudaHostGetDevicePointer((void**)&places[0], pageable, 0));
    SHOW(cudaFree(device));
}
