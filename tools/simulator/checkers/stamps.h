// A Stamp for each place of a region, in little memory. A kernel mostly moves through an array and leaves neighbouring
// threads' stamps behind, so the pages that it has left are packed into runs, and opened again if it comes back.
#pragma once

#include "simulator/checkers/ordering.h"

namespace warpwise::checkers {

class Stamps {
public:
    static constexpr uint64_t pageSize = 512;
    static constexpr size_t mostRecentPages = 512;

    // A stride loop comes back to a page once for each warp. Packing it each time is slow, and worth that only where
    // open pages would be many times the array's size.
    enum class Saving : uint8_t { time, memory };

    Stamps(uint64_t places, Saving saving) : places_(places), saving_(saving), pages_(places / pageSize + 1) {}

    // References and pointers last until the next tidy or forget.
    Stamp& operator[](uint64_t place) {
        Page& page = pages_[place / pageSize];
        if (page.open == nullptr) open(page);
        return page.open[place % pageSize];
    }
    static bool holdsWarpInOnePage(uint64_t firstPlace) {
        return firstPlace % pageSize <= pageSize - machine::warpSize;
    }

    // Stamps before the horizon no longer matter, and may become zero.
    void tidy(Stamp horizon) {
        if (recent_.size() > mostRecentPages) packOldest(horizon);
    }
    // None of them matters any more.
    void forget() {
        if (hasPacked_) *this = Stamps(places_, saving_);
    }

    size_t bytesInUse() const;

private:
    using OpenPage = std::unique_ptr<Stamp[]>;
    // Stamps that rise or fall evenly, in places that are a page's stride apart. With a stride of 3, the runs of an
    // image's red bytes come first, then those of the green and the blue.
    struct Run {
        Stamp first;
        uint32_t length;
        int32_t step;
    };
    struct Page {
        OpenPage open;
        std::unique_ptr<Run[]> runs;
        uint16_t runCount = 0;
        uint16_t placesFilled = 0; // when it was last packed
        uint8_t stride = 1;
        uint8_t timesOpened = 0;
    };

    void open(Page& page);
    bool isWorthPackingAgain(const Page& page) const;
    void packOldest(Stamp horizon);
    void pack(Page& page, Stamp horizon);
    static std::optional<size_t> findRuns(const Stamp* stamps, unsigned stride, std::span<Run> room);
    uint64_t placesInAPage() const { return std::min(places_ + 1, pageSize); }

    uint64_t places_;
    Saving saving_;
    std::vector<Page> pages_;
    std::vector<Page*> recent_;
    std::vector<OpenPage> spares_;
    uint8_t likelyStride_ = 1;
    bool hasPacked_ = false;
};

} // namespace warpwise::checkers
