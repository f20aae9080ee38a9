// A right answer in another style: the sizes travel in a struct, and errors are exceptions.
#include <cstdio>
#include <stdexcept>

namespace {

struct Theatre {
    int rows, seats;
};

__global__ void issue(Theatre theatre) {
    const int row = 1 + blockIdx.x, seat = 1 + threadIdx.x;
    printf("Row %d of %d, seat %d of %d\n", row, theatre.rows, seat, theatre.seats);
}

void must(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

} // namespace

void printTickets(const int height, const int width) {
    issue<<<dim3(height), dim3(width)>>>(Theatre{height, width});
    must(cudaPeekAtLastError());
    must(cudaDeviceSynchronize());
}

int main() {
    printTickets(2, 3);
    std::puts("Host: sold out.");
}
