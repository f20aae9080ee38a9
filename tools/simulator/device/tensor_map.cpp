#include "simulator/device/tensor_map.h"

namespace warpwise::device {

// The limits are those in the driver's reference, under cuTensorMapEncodeTiled, but for the last, which an H100 showed.
const char* TensorMap::flaw() const {
    constexpr uint64_t unit = 16, mostBoxBytes = 228 << 10;
    if (rank < 1 || rank > mostDimensions) return "A tensor has one to five dimensions.";
    if (type > ptx::Type::tf32 || ptx::bytesOf(type) == 0) return "The type is none of the CUtensorMapDataType values.";
    if (address % unit != 0) return "The tensor must start at a multiple of 16 bytes.";
    uint64_t boxBytes = ptx::bytesOf(type);
    for (size_t axis = 0; axis < rank; axis++) {
        if (sizes[axis] < 1 || sizes[axis] > uint64_t{1} << 32) return "Each size must be from 1 to 2^32.";
        if (axis > 0 && (strides[axis] % unit != 0 || strides[axis] >> 40 != 0))
            return "Each stride counts bytes, and must be a multiple of 16. Do the rows need padding?";
        if (box[axis] < 1 || box[axis] > 256) return "The box may have 1 to 256 elements on each side.";
        if (steps[axis] < 1 || steps[axis] > 8) return "Each element stride must be from 1 to 8.";
        boxBytes *= (box[axis] + steps[axis] - 1) / steps[axis];
    }
    const uint64_t rowBytes = uint64_t{box[0]} * ptx::bytesOf(type);
    if (rowBytes % unit != 0)
        return "A row of the box must have a multiple of 16 bytes. The first size is the innermost.";
    if (swizzleBytes != 0 && rowBytes > swizzleBytes)
        return "A row of the box may have no more bytes than its swizzle.";
    if (fillsWithNan && !ptx::isFloat(type)) return "Only a tensor of floating-point numbers can be filled with NaN.";
    return boxBytes > mostBoxBytes ? "The box is larger than a multiprocessor's shared memory." : nullptr;
}

} // namespace warpwise::device
