// The H100's column was read off an H100 80GB HBM3 with bench/device/attributes.cu. The others have NVIDIA's published
// figures for a T4 and an A100 40GB, and the H100's where none is published.
#include "simulator/device/profile.h"

#include <algorithm>
#include <cctype>

namespace warpwise::device {
namespace {

constexpr Profile models[] = {
    {"t4", "75", 15'835'660'288, 256, 256, 4, 8, 24, 1},
    {"a100", "80", 42'505'273'344, 128, 256, 4, 8, 24, 1},
    {"h100", "90a", 85'017'493'504, 128, 256, 4, 16, 25, 8},
};

struct AttributeRow {
    uint8_t number; // in cudaDeviceAttr
    std::array<int, std::size(models)> values;
};

constexpr AttributeRow attributeRows[] = {
    {1, {1024, 1024, 1024}},                    // MaxThreadsPerBlock
    {2, {1024, 1024, 1024}},                    // MaxBlockDimX
    {3, {1024, 1024, 1024}},                    // MaxBlockDimY
    {4, {64, 64, 64}},                          // MaxBlockDimZ
    {5, {2147483647, 2147483647, 2147483647}},  // MaxGridDimX
    {6, {65535, 65535, 65535}},                 // MaxGridDimY
    {7, {65535, 65535, 65535}},                 // MaxGridDimZ
    {8, {49152, 49152, 49152}},                 // MaxSharedMemoryPerBlock
    {9, {65536, 65536, 65536}},                 // TotalConstantMemory
    {10, {32, 32, 32}},                         // WarpSize
    {11, {2147483647, 2147483647, 2147483647}}, // MaxPitch
    {12, {65536, 65536, 65536}},                // MaxRegistersPerBlock
    {13, {1590000, 1410000, 1980000}},          // ClockRate
    {14, {512, 512, 512}},                      // TextureAlignment
    {15, {1, 1, 1}},                            // GpuOverlap
    {16, {40, 108, 132}},                       // MultiProcessorCount
    {17, {0, 0, 0}},                            // KernelExecTimeout
    {18, {0, 0, 0}},                            // Integrated
    {19, {1, 1, 1}},                            // CanMapHostMemory
    {20, {0, 0, 0}},                            // ComputeMode
    {21, {131072, 131072, 131072}},             // MaxTexture1DWidth
    {22, {131072, 131072, 131072}},             // MaxTexture2DWidth
    {23, {65536, 65536, 65536}},                // MaxTexture2DHeight
    {24, {16384, 16384, 16384}},                // MaxTexture3DWidth
    {25, {16384, 16384, 16384}},                // MaxTexture3DHeight
    {26, {16384, 16384, 16384}},                // MaxTexture3DDepth
    {27, {32768, 32768, 32768}},                // MaxTexture2DLayeredWidth
    {28, {32768, 32768, 32768}},                // MaxTexture2DLayeredHeight
    {29, {2048, 2048, 2048}},                   // MaxTexture2DLayeredLayers
    {30, {512, 512, 512}},                      // SurfaceAlignment
    {31, {1, 1, 1}},                            // ConcurrentKernels
    {32, {1, 1, 1}},                            // EccEnabled
    {33, {0, 0, 0}},                            // PciBusId
    {34, {6, 6, 6}},                            // PciDeviceId
    {35, {0, 0, 0}},                            // TccDriver
    {36, {5001000, 1215000, 2619000}},          // MemoryClockRate
    {37, {256, 5120, 5120}},                    // GlobalMemoryBusWidth
    {38, {4194304, 41943040, 52428800}},        // L2CacheSize
    {39, {1024, 2048, 2048}},                   // MaxThreadsPerMultiProcessor
    {40, {3, 3, 3}},                            // AsyncEngineCount
    {41, {1, 1, 1}},                            // UnifiedAddressing
    {42, {32768, 32768, 32768}},                // MaxTexture1DLayeredWidth
    {43, {2048, 2048, 2048}},                   // MaxTexture1DLayeredLayers
    {45, {32768, 32768, 32768}},                // MaxTexture2DGatherWidth
    {46, {32768, 32768, 32768}},                // MaxTexture2DGatherHeight
    {47, {8192, 8192, 8192}},                   // MaxTexture3DWidthAlt
    {48, {8192, 8192, 8192}},                   // MaxTexture3DHeightAlt
    {49, {32768, 32768, 32768}},                // MaxTexture3DDepthAlt
    {50, {0, 0, 0}},                            // PciDomainId
    {51, {32, 32, 32}},                         // TexturePitchAlignment
    {52, {32768, 32768, 32768}},                // MaxTextureCubemapWidth
    {53, {32768, 32768, 32768}},                // MaxTextureCubemapLayeredWidth
    {54, {2046, 2046, 2046}},                   // MaxTextureCubemapLayeredLayers
    {55, {32768, 32768, 32768}},                // MaxSurface1DWidth
    {56, {131072, 131072, 131072}},             // MaxSurface2DWidth
    {57, {65536, 65536, 65536}},                // MaxSurface2DHeight
    {58, {16384, 16384, 16384}},                // MaxSurface3DWidth
    {59, {16384, 16384, 16384}},                // MaxSurface3DHeight
    {60, {16384, 16384, 16384}},                // MaxSurface3DDepth
    {61, {32768, 32768, 32768}},                // MaxSurface1DLayeredWidth
    {62, {2048, 2048, 2048}},                   // MaxSurface1DLayeredLayers
    {63, {32768, 32768, 32768}},                // MaxSurface2DLayeredWidth
    {64, {32768, 32768, 32768}},                // MaxSurface2DLayeredHeight
    {65, {2048, 2048, 2048}},                   // MaxSurface2DLayeredLayers
    {66, {32768, 32768, 32768}},                // MaxSurfaceCubemapWidth
    {67, {32768, 32768, 32768}},                // MaxSurfaceCubemapLayeredWidth
    {68, {2046, 2046, 2046}},                   // MaxSurfaceCubemapLayeredLayers
    {69, {268435456, 268435456, 268435456}},    // MaxTexture1DLinearWidth
    {70, {131072, 131072, 131072}},             // MaxTexture2DLinearWidth
    {71, {65000, 65000, 65000}},                // MaxTexture2DLinearHeight
    {72, {2097120, 2097120, 2097120}},          // MaxTexture2DLinearPitch
    {73, {32768, 32768, 32768}},                // MaxTexture2DMipmappedWidth
    {74, {32768, 32768, 32768}},                // MaxTexture2DMipmappedHeight
    {75, {7, 8, 9}},                            // ComputeCapabilityMajor
    {76, {5, 0, 0}},                            // ComputeCapabilityMinor
    {77, {32768, 32768, 32768}},                // MaxTexture1DMipmappedWidth
    {78, {1, 1, 1}},                            // StreamPrioritiesSupported
    {79, {1, 1, 1}},                            // GlobalL1CacheSupported
    {80, {1, 1, 1}},                            // LocalL1CacheSupported
    {81, {65536, 167936, 233472}},              // MaxSharedMemoryPerMultiprocessor
    {82, {65536, 65536, 65536}},                // MaxRegistersPerMultiprocessor
    {83, {1, 1, 1}},                            // ManagedMemory
    {84, {0, 0, 0}},                            // IsMultiGpuBoard
    {85, {0, 0, 0}},                            // MultiGpuBoardGroupID
    {86, {0, 0, 0}},                            // HostNativeAtomicSupported
    {87, {32, 2, 2}},                           // SingleToDoublePrecisionPerfRatio
    {88, {0, 0, 0}},                            // PageableMemoryAccess
    {89, {1, 1, 1}},                            // ConcurrentManagedAccess
    {90, {1, 1, 1}},                            // ComputePreemptionSupported
    {91, {1, 1, 1}},                            // CanUseHostPointerForRegisteredMem
    {95, {1, 1, 1}},                            // CooperativeLaunch
    {97, {65536, 166912, 232448}},              // MaxSharedMemoryPerBlockOptin
    {98, {0, 0, 0}},                            // CanFlushRemoteWrites
    {99, {1, 1, 1}},                            // HostRegisterSupported
    {100, {0, 0, 0}},                           // PageableMemoryAccessUsesHostPageTables
    {101, {0, 0, 0}},                           // DirectManagedMemAccessFromHost
    {106, {16, 32, 32}},                        // MaxBlocksPerMultiprocessor
    {108, {0, 31457280, 32768000}},             // MaxPersistingL2CacheSize
    {109, {0, 134213632, 134217728}},           // MaxAccessPolicyWindowSize
    {111, {0, 1024, 1024}},                     // ReservedSharedMemoryPerBlock
    {112, {1, 1, 1}},                           // SparseCudaArraySupported
    {113, {1, 1, 1}},                           // HostRegisterReadOnlySupported
    {114, {1, 1, 1}},                           // TimelineSemaphoreInteropSupported
    {115, {1, 1, 1}},                           // MemoryPoolsSupported
    {116, {1, 1, 1}},                           // GPUDirectRDMASupported
    {117, {1, 1, 1}},                           // GPUDirectRDMAFlushWritesOptions
    {118, {0, 100, 100}},                       // GPUDirectRDMAWritesOrdering
    {119, {1, 1, 9}},                           // MemoryPoolSupportedHandleTypes
    {120, {0, 0, 1}},                           // ClusterLaunch
    {121, {1, 1, 1}},                           // DeferredMappingCudaArraySupported
    {125, {1, 1, 1}},                           // IpcEventSupport
    {126, {1, 1, 4}},                           // MemSyncDomainCount
    {130, {0, 0, 0}},                           // NumaConfig
    {131, {-1, -1, -1}},                        // NumaId
    {133, {0, 0, 0}},                           // MpsEnabled
    {134, {0, 0, 0}},                           // HostNumaId
    {135, {0, 0, 0}},                           // D3D12CigSupported
    {138, {0, 0, 0}},                           // VulkanCigSupported
    {139, {515379422, 548409566, 590352606}},   // GpuPciDeviceId
    {140, {0, 0, 381751518}},                   // GpuPciSubsystemId
    {142, {1, 1, 1}},                           // HostNumaMemoryPoolsSupported
    {143, {0, 0, 0}},                           // HostNumaMultinodeIpcSupported
    {144, {1, 1, 1}},                           // HostMemoryPoolsSupported
    {147, {0, 0, 0}},                           // OnlyPartialHostNativeAtomicSupported
};

} // namespace

const std::vector<Profile>& profiles() {
    static const std::vector<Profile> all = [] {
        std::vector<Profile> filled(std::begin(models), std::end(models));
        for (const AttributeRow& row : attributeRows) {
            for (size_t column = 0; column < filled.size(); column++)
                filled[column].attributes[row.number] = row.values[column];
        }
        return filled;
    }();
    return all;
}

const Profile& defaultProfile() {
    return *profileNamed("h100");
}

const Profile& profileFor(unsigned architecture) {
    const auto newer = std::ranges::upper_bound(profiles(), architecture, {}, &Profile::architecture);
    return newer == profiles().begin() ? *newer : *std::prev(newer);
}

const Profile* profileNamed(std::string_view name) {
    const auto sameLetter = [](unsigned char typed, char known) { return std::tolower(typed) == known; };
    for (const Profile& profile : profiles()) {
        if (std::ranges::equal(name, profile.name, sameLetter)) return &profile;
    }
    return nullptr;
}

} // namespace warpwise::device
