// Test cases that are made at start-up from the files in a folder, so that each has a name and they spread over the
// cores.
#pragma once

#include <functional>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_test_invoker.hpp>

namespace warpwise::testing {

inline void addTest(const std::string& name, const std::string& tags, std::function<void()> body) {
    class Invoker : public Catch::ITestInvoker {
    public:
        explicit Invoker(std::function<void()> test) : test_(std::move(test)) {}
        void invoke() const override { test_(); }

    private:
        std::function<void()> test_;
    };
    const Catch::AutoReg registration(Catch::Detail::make_unique<Invoker>(std::move(body)), CATCH_INTERNAL_LINEINFO, {},
                                      Catch::NameAndTags{name, tags});
}

} // namespace warpwise::testing
