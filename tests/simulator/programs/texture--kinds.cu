// Textures over linear and pitched memory and over arrays of every shape, and each way to read one.
#include <cuda_fp16.h>
#include "../sample.h"
constexpr int SAMPLES = 64;
using Texture = cudaTextureObject_t;

template <class Read>
__global__ void sample(Texture texture, Read read, float *out) {
    const int t = threadIdx.x;
    out[t] = read(texture, t * 0.25f - 2, t % 13 * 0.5f - 1, t % 7 * 0.75f - 0.5f, t - 4) + 0.0f;
}

template <class Read>
void print(const char *name, const cudaResourceDesc &resource, cudaTextureDesc how, Read read) {
    Texture texture;
    OK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    OnDevice<float> d_out(SAMPLES);
    sample<<<1, SAMPLES>>>(texture, read, d_out.data);
    printf("%s:", name);
    for (float value : d_out.back()) printf(" %.6g", value);
    printf("\n");
    OK(cudaDestroyTextureObject(texture));
}

template <class T>
cudaResourceDesc arrayOf(const std::vector<T> &values, cudaChannelFormatDesc format, cudaExtent size, unsigned flags = 0) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    OK(cudaMalloc3DArray(&resource.res.array.array, &format, size, flags));
    cudaMemcpy3DParms copy = {};
    const size_t rows = size.height ? size.height : 1, texel = (format.x + format.y + format.z + format.w) / 8;
    copy.srcPtr = make_cudaPitchedPtr((void *)values.data(), size.width * texel, size.width, rows);
    copy.dstArray = resource.res.array.array;
    copy.extent = {size.width, rows, size.depth ? size.depth : 1};
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    return resource;
}

#define READ(name, ...) struct name { __device__ float operator()(Texture t, float x, float y, float z, int i) const { return __VA_ARGS__; } }
READ(Fetch, tex1Dfetch<float>(t, i));
READ(FetchBytes, tex1Dfetch<char2>(t, i).y);
READ(Line, tex1D<float>(t, x));
READ(Plane, tex2D<float>(t, x, y));
READ(Level, tex2DLod<float>(t, x, y, 0));
READ(Alpha, tex2D<float4>(t, x, y).w);
READ(Space, tex3D<float>(t, x, y, z));
READ(Lines, tex1DLayered<float>(t, x, i % 5));
READ(Planes, tex2DLayered<float>(t, x, y, i % 5));
READ(Cube, texCubemap<float>(t, x - 5.1f, 2 * y - 4.3f, 3 * z - 5.2f));
struct Gather {
    __device__ float operator()(Texture t, float x, float y, float, int) const {
        const float4 four = tex2Dgather<float4>(t, x, y, 1);
        return four.x + 10 * four.y + 100 * four.z + 1000 * four.w;
    }
};

int main() {
    const auto values = smallValues<float>(512);
    const auto bytes = smallValues<signed char>(512);
    const auto floats = cudaCreateChannelDesc<float>();
    cudaTextureDesc point = {}, linear = {}, border = {}, scaled = {}, wrapping = {};
    linear.filterMode = border.filterMode = cudaFilterModeLinear;
    point.addressMode[0] = point.addressMode[1] = point.addressMode[2] = cudaAddressModeClamp;
    border.addressMode[0] = border.addressMode[1] = border.addressMode[2] = cudaAddressModeBorder;
    border.borderColor[0] = 8;
    scaled.readMode = cudaReadModeNormalizedFloat;

    OnDevice<float> d_values(values);
    OnDevice<signed char> d_bytes(bytes);
    cudaResourceDesc flat = {cudaResourceTypeLinear}, pitched = {cudaResourceTypePitch2D};
    flat.res.linear = {d_values.data, floats, 50 * sizeof(float)};
    print("fetch", flat, point, Fetch());
    flat.res.linear = {d_bytes.data, cudaCreateChannelDesc<char2>(), 100};
    print("bytes", flat, point, FetchBytes());
    flat.res.linear = {d_bytes.data, cudaCreateChannelDesc<signed char>(), 50};
    print("signed, scaled", flat, scaled, Fetch());
    pitched.res.pitch2D = {d_values.data, floats, 11, 4, 64};
    print("pitched", pitched, linear, Plane());
    print("wrap without normalised coordinates", pitched, wrapping, Plane());
    print("level 0", pitched, point, Level());
    pitched.res.pitch2D = {d_bytes.data, cudaCreateChannelDesc<uchar4>(), 8, 4, 32};
    print("unsigned, scaled", pitched, scaled, Alpha());

    const cudaResourceDesc arrays[] = {
        arrayOf(values, floats, {10, 0, 0}), arrayOf(values, floats, {10, 4, 3}), arrayOf(values, floats, {10, 0, 3}, cudaArrayLayered),
        arrayOf(values, floats, {10, 4, 3}, cudaArrayLayered), arrayOf(values, floats, {4, 4, 6}, cudaArrayCubemap),
        arrayOf(values, cudaCreateChannelDesc<float2>(), {10, 4, 0}, cudaArrayTextureGather),
        arrayOf(smallValues<half>(40), cudaCreateChannelDescHalf(), {10, 4, 0})};
    print("line", arrays[0], linear, Line());
    print("line with a border", arrays[0], border, Line());
    print("space", arrays[1], point, Space());
    print("space, filtered", arrays[1], border, Space());
    print("lines", arrays[2], linear, Lines());
    print("planes", arrays[3], linear, Planes());
    point.normalizedCoords = 1;
    print("cube", arrays[4], point, Cube());
    point.normalizedCoords = 0;
    print("gather", arrays[5], point, Gather());
    print("a channel that is not there", arrays[5], point, Alpha());
    print("half", arrays[6], linear, Plane());
    for (const cudaResourceDesc &array : arrays) OK(cudaFreeArray(array.res.array.array));
}
