// A 2D texture in an array, read with each filter and each way of treating the edges.
#include "../sample.h"
constexpr int W = 8, H = 4, SAMPLES = 48;

__global__ void sample(cudaTextureObject_t texture, float *out) {
    float x = (int(threadIdx.x) - 8) * 0.25f, y = (int(threadIdx.x % 12) - 2) * 0.5f;
    out[threadIdx.x] = tex2D<float>(texture, x / W, y / H);
}

int main() {
    auto image = smallValues<float>(W * H);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    OK(cudaMallocArray(&resource.res.array.array, &format, W, H));
    OK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, image.data(), W * 4, W * 4, H, cudaMemcpyHostToDevice));
    OnDevice<float> d_out(SAMPLES);
    for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear})
        for (auto edges : {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder}) {
            cudaTextureDesc how = {};
            how.addressMode[0] = how.addressMode[1] = edges;
            how.filterMode = filter;
            how.normalizedCoords = 1;
            cudaTextureObject_t texture;
            OK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
            sample<<<1, SAMPLES>>>(texture, d_out.data);
            printf("filter %d, edges %d:", filter, edges);
            for (float value : d_out.back()) printf(" %g", value + 0.0f);
            printf("\n");
            OK(cudaDestroyTextureObject(texture));
        }
    OK(cudaFreeArray(resource.res.array.array));
}
