// The jobs, each with the scalar host loop that is its yardstick and its reference.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <vector>

#if !defined(__CUDA_ARCH__) && !defined(__OPTIMIZE__)
#error "An unoptimised loop would flatter every ratio. Compile with -O2."
#endif

constexpr int kBlock = 256;
constexpr int kTile = 16;
constexpr int kMatrixWidth = 256;

struct Job {
    std::vector<float> a, b;
    std::size_t outputs;
    int size;
    void (*loop)(const float* a, const float* b, float* out, int size);

    std::size_t bytes() const { return (a.size() + b.size() + outputs) * sizeof(float); }
};

/// Small whole numbers, so that a sum is exact in any order.
inline std::vector<float> randomDigits(std::size_t count) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(std::rand() % 10);
    return values;
}

/// No store may move across this, so the compiler cannot vectorise the loop that it stands in. It cannot vectorise a
/// sum of floats either.
inline void stayScalar() {
    asm volatile("" : : : "memory");
}

inline Job vectorAddJob(int elements) {
    const auto loop = [](const float* a, const float* b, float* out, int n) {
        for (int i = 0; i < n; ++i) {
            out[i] = a[i] + b[i];
            stayScalar();
        }
    };
    return {randomDigits(elements), randomDigits(elements), static_cast<std::size_t>(elements), elements, loop};
}

/// A matrix of `rows` rows times a square one, so that the work is in proportion to `rows`.
template <int Width = kMatrixWidth>
Job matmulJob(int rows) {
    const auto loop = [](const float* a, const float* b, float* out, int height) {
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < Width; ++x) {
                float total = 0;
                for (int k = 0; k < Width; ++k) total += a[y * Width + k] * b[k * Width + x];
                out[y * Width + x] = total;
                stayScalar();
            }
        }
    };
    const std::size_t cells = static_cast<std::size_t>(rows) * Width;
    return {randomDigits(cells), randomDigits(std::size_t{Width} * Width), cells, rows, loop};
}

/// One sum for each block of elements.
inline Job reductionJob(int elements) {
    const auto loop = [](const float* a, const float*, float* out, int n) {
        for (int first = 0; first < n; first += kBlock, a += kBlock) {
            float total = 0;
            for (int i = 0; i < kBlock; ++i) total += a[i];
            *out++ = total;
            stayScalar();
        }
    };
    return {randomDigits(elements), {}, static_cast<std::size_t>(elements / kBlock), elements, loop};
}
