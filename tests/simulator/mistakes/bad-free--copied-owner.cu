// An object that owns device memory is copied, and both destructors free it.
#include <cstdio>

struct Buffer {
    int *data;
    Buffer(int n) { cudaMalloc(&data, n * sizeof(int)); }
    ~Buffer() { cudaFree(data); } // FAULT
};

#ifdef FIXED
void clear(Buffer &b) { cudaMemset(b.data, 0, 32 * sizeof(int)); }
#else
void clear(Buffer b) { cudaMemset(b.data, 0, 32 * sizeof(int)); }
#endif

int main() {
    Buffer b(32);
    clear(b);
    printf("cleared\n");
    return 0;
}
