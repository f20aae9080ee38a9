#include "simulator/checkers/trace/pipeline.h"

#include "simulator/machine/asynchrony.h"

#include <set>

namespace warpwise::checkers::trace {
namespace {

Span::Kind spanKindOf(const machine::Access& access) {
    const bool reads = access.kind() == machine::AccessKind::load;
    if (access.transfer == nullptr) return reads ? Span::Kind::read : Span::Kind::write;
    if (access.transfer->kind == machine::Transfer::Kind::product) return Span::Kind::product;
    return reads ? Span::Kind::copyOut : Span::Kind::copyIn;
}

} // namespace

unsigned PipelineRecorder::momentOf(Event event) {
    if (std::exchange(latest_, event) != event) {
        moments_++;
        open_.erase(nullptr);
    }
    return moments_ - 1;
}

void PipelineRecorder::noteAccess(const machine::Access& access, int array) {
    constexpr size_t mostSpans = 1000;
    if (pipeline_.isCut || access.pipe() == ir::Pipe::barrier) return;
    const bool isOwn = access.transfer == nullptr;
    const unsigned now = momentOf(isOwn ? Event::use : Event::start);
    Span span{spanKindOf(access), access.line(), array,
              {UINT32_MAX, 0},    now,           isOwn ? std::optional(now) : std::nullopt};

    Span* known = nullptr;
    for (auto [entry, end] = open_.equal_range(access.transfer); entry != end; ++entry) {
        Span& other = pipeline_.spans[entry->second];
        if (other.kind == span.kind && other.place == span.place && other.array == array) known = &other;
    }
    if (known == nullptr) {
        pipeline_.isCut = pipeline_.spans.size() == mostSpans;
        if (pipeline_.isCut) return;
        open_.emplace(access.transfer, pipeline_.spans.size());
        known = &pipeline_.spans.emplace_back(span);
    }
    for (const unsigned lane : machine::EachLane(access.lanes)) {
        known->bytes.start = std::min<decltype(Interval::start)>(known->bytes.start, access.offsets[lane]);
        known->bytes.end = std::max<decltype(Interval::end)>(known->bytes.end, access.offsets[lane] + access.size);
    }
}

void PipelineRecorder::noteEnd(const machine::Transfer& transfer) {
    for (auto [entry, end] = open_.equal_range(&transfer); entry != end; ++entry)
        pipeline_.spans[entry->second].end = momentOf(Event::end);
    open_.erase(&transfer);
}

Pipeline PipelineRecorder::finish() {
    std::set<int> staged;
    for (const Span& span : pipeline_.spans) {
        if (span.kind < Span::Kind::read) staged.insert(span.array);
    }
    std::erase_if(pipeline_.spans, [&](const Span& span) { return !staged.contains(span.array); });
    return std::move(pipeline_);
}

} // namespace warpwise::checkers::trace
