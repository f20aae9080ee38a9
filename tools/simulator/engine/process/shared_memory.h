// One sparse file that both processes map: the mailbox, and after it all pinned and managed memory.
#pragma once

#include "base/descriptor.h"
#include "simulator/protocol/mailbox.h"

#include <map>

namespace warpwise::engine {

class SharedMemory {
public:
    struct Piece {
        uint8_t* data = nullptr;
        uint64_t offset = 0;
        uint64_t bytes = 0;
    };

    // Throws std::system_error.
    SharedMemory();

    int descriptor() const { return file_.get(); }
    protocol::Mailbox& mailbox() const { return *reinterpret_cast<protocol::Mailbox*>(mailbox_.data); }

    // Throws std::bad_alloc.
    Piece allocate(uint64_t bytes);
    void release(const Piece& piece);
    bool holdsMoreThanAllocated() const;

private:
    uint64_t bytesHeld() const;

    Descriptor file_;
    uint64_t size_ = 0;
    uint64_t next_ = 0;
    uint64_t allocated_ = 0;
    uint64_t heldWhenEmpty_ = 0; // some sandboxes count a file's holes too
    Piece mailbox_;
};

} // namespace warpwise::engine
