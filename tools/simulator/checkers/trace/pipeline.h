// Records when each part of one block's shared memory is filled, used and handed back.
#pragma once

#include "simulator/checkers/trace/trace.h"

namespace warpwise::checkers::trace {

class PipelineRecorder {
public:
    void noteAccess(const machine::Access& access, int array);
    void noteEnd(const machine::Transfer& transfer);
    // Only the arrays that a transfer touched.
    Pipeline finish();

private:
    // Events of one sort that follow each other share a moment.
    enum class Event : uint8_t { start, end, use };
    unsigned momentOf(Event event);

    Pipeline pipeline_;
    std::multimap<const machine::Transfer*, size_t> open_; // spans; under null, the threads' own at this moment
    std::optional<Event> latest_;
    unsigned moments_ = 0;
};

} // namespace warpwise::checkers::trace
