// A Stamp for each place of a region, in little memory. A kernel mostly moves through an array and leaves neighbouring
// threads' stamps behind, so the pages that it has left are packed into runs, and opened again if it comes back.
#pragma once

#include "checkers/ordering.h"

namespace warpwise::checkers {

class Stamps {
public:
    static constexpr uint64_t pageSize = 512;
    static constexpr size_t mostRecentPages = 512;

    explicit Stamps(uint64_t places) : places_(places), pages_(places / pageSize + 1) {}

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
        if (hasPacked_) *this = Stamps(places_);
    }

    size_t bytesInUse() const;

private:
    using OpenPage = std::unique_ptr<Stamp[]>;
    struct Run {
        Stamp first;
        uint32_t length;
        uint32_t step; // 0 or one thread
    };
    struct Page {
        OpenPage open;
        std::unique_ptr<Run[]> runs;
        uint16_t runCount = 0;
        uint8_t timesOpened = 0;
    };

    void open(Page& page);
    void packOldest(Stamp horizon);
    void pack(Page& page, Stamp horizon);
    uint64_t placesInAPage() const { return std::min(places_ + 1, pageSize); }

    uint64_t places_;
    std::vector<Page> pages_;
    std::vector<Page*> recent_;
    std::vector<OpenPage> spares_;
    bool hasPacked_ = false;
};

} // namespace warpwise::checkers
