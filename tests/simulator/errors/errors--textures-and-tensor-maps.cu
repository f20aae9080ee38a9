// Arrays, textures and tensor maps that are refused, and some that just pass.
// FLAGS -lcuda
#include <cuda.h>
#include "../sample.h"
#define TRY(...) (printf("%s: %d\n", #__VA_ARGS__, int(__VA_ARGS__)), cudaGetLastError())

struct Map {
    char *base;
    int type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
    cuuint32_t rank = 2;
    cuuint64_t sizes[6] = {64, 8, 1, 1, 1, 1}, strides[5] = {256, 2048, 2048, 2048, 2048};
    cuuint32_t box[6] = {16, 4, 1, 1, 1, 1}, steps[6] = {1, 1, 1, 1, 1, 1};
    int swizzle = 0, fill = 0;
};

// By way of the runtime, as programs do that do not link the driver.
int encode(const Map &m) {
    void *function;
    cudaDriverEntryPointQueryResult found;
    OK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault, &found));
    CUtensorMap map;
    return ((decltype(&cuTensorMapEncodeTiled))function)(&map, CUtensorMapDataType(m.type), m.rank, m.base, m.sizes, m.strides, m.box, m.steps,
        CU_TENSOR_MAP_INTERLEAVE_NONE, CUtensorMapSwizzle(m.swizzle), CU_TENSOR_MAP_L2_PROMOTION_NONE, CUtensorMapFloatOOBfill(m.fill));
}
#define MAP(...) { Map m{d_bytes.data}; __VA_ARGS__; printf("%s: %d\n", #__VA_ARGS__, encode(m)); }

int main() {
    OnDevice<char> d_bytes(4096);
    MAP(m.rank = 0) MAP(m.rank = 5) MAP(m.rank = 6) MAP(m.base += 8) MAP(m.base += 16) MAP(m.base = nullptr) MAP(m.type = 40)
    MAP(m.sizes[1] = 0) MAP(m.sizes[1] = 1ull << 32) MAP(m.sizes[1] = (1ull << 32) + 1) MAP(m.strides[0] = 264) MAP(m.strides[0] = 64)
    MAP(m.strides[0] = 0) MAP(m.strides[0] = 1ull << 40) MAP(m.box[0] = 0) MAP(m.box[0] = 6) MAP(m.box[0] = 128) MAP(m.box[1] = 257)
    MAP(m.box[0] = m.box[1] = 256) MAP(m.box[0] = 256, m.box[1] = 228) MAP(m.box[0] = 256, m.box[1] = 227)
    MAP(m.steps[1] = 0) MAP(m.steps[1] = 8) MAP(m.steps[1] = 9) MAP(m.steps[0] = 2) MAP(m.swizzle = 1) MAP(m.swizzle = 2)
    MAP(m.swizzle = 3, m.base += 16) MAP(m.swizzle = 9) MAP(m.fill = 1) MAP(m.fill = 1, m.type = CU_TENSOR_MAP_DATA_TYPE_INT32)

    const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>(), ints = cudaCreateChannelDesc<int>();
    const cudaChannelFormatDesc three = {32, 32, 32, 0, cudaChannelFormatKindFloat}, uneven = {8, 16, 0, 0, cudaChannelFormatKindSigned};
    cudaArray_t array, whole, other;
    char host[512] = {};
    OK(cudaMallocArray(&array, &floats, 8, 4));
    OK(cudaMallocArray(&whole, &ints, 8, 4));
    TRY(cudaMallocArray(&other, &three, 8, 4));
    TRY(cudaMallocArray(&other, &uneven, 8, 4));
    TRY(cudaMallocArray(&other, &floats, 8, 1 << 17));
    TRY(cudaMalloc3DArray(&other, &floats, {8, 0, 4}));
    TRY(cudaMalloc3DArray(&other, &floats, {8, 4, 6}, cudaArrayCubemap));
    TRY(cudaMemcpy2DToArray(array, 0, 0, host, 64, 64, 4, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy2DToArray(array, 0, 1, host, 32, 32, 4, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy2DToArray(array, 0, 0, host, 8, 32, 4, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy2DToArray(array, 0, 0, host, 32, 32, 4, cudaMemcpyDeviceToHost));
    TRY(cudaFreeArray(nullptr));

    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    cudaTextureDesc plain = {}, linear = {}, scaled = {};
    linear.filterMode = cudaFilterModeLinear;
    scaled.readMode = cudaReadModeNormalizedFloat;
    cudaResourceDesc ofFloats = {}, ofInts = {}, shifted = {cudaResourceTypeLinear}, badPitch = {cudaResourceTypePitch2D}, onHost = shifted;
    ofFloats.res.array.array = array;
    ofInts.res.array.array = whole;
    shifted.res.linear = {d_bytes.data + 4, floats, 64};
    onHost.res.linear = {nullptr, floats, 64};
    badPitch.res.pitch2D = {d_bytes.data, floats, 5, 4, 20};
    TRY(cudaCreateTextureObject(&texture, &ofInts, &linear, nullptr));
    TRY(cudaCreateTextureObject(&texture, &ofInts, &scaled, nullptr));
    TRY(cudaCreateTextureObject(&texture, &ofFloats, &scaled, nullptr));
    TRY(cudaCreateTextureObject(&texture, &shifted, &plain, nullptr));
    TRY(cudaCreateTextureObject(&texture, &onHost, &plain, nullptr));
    TRY(cudaCreateTextureObject(&texture, &badPitch, &plain, nullptr));
    TRY(cudaCreateSurfaceObject(&surface, &ofFloats));
    TRY(cudaCreateSurfaceObject(&surface, &shifted));
    TRY(cudaDestroyTextureObject(0));
    OK(cudaFreeArray(array));
    OK(cudaFreeArray(whole));
}
