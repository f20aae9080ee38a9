// The main program of every exercise's trials. It is run only by the grader.
#include "trial/judge.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/interfaces/catch_interfaces_testcase.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>

namespace trial::detail {
namespace {

using Kind = wire::Request::Kind;

[[noreturn]] void conclude(const wire::Request& request) {
    wire::send(STDIN_FILENO, request);
    std::_Exit(EXIT_SUCCESS);
}

wire::Answer exchange(const wire::Request& request) {
    wire::send(STDIN_FILENO, request);
    std::optional<wire::Answer> answer = wire::receive<wire::Answer>(STDIN_FILENO);
    if (!answer) std::_Exit(EXIT_SUCCESS);
    return std::move(*answer);
}

/// Passes on the failures of Catch2's own assertions. An exception or a crash is the trial's fault, not the student's.
class AssertionListener : public Catch::EventListenerBase {
public:
    using EventListenerBase::EventListenerBase;

    void testCaseStarting(const Catch::TestCaseInfo& test) override { testName_ = test.name; }

    void assertionEnded(const Catch::AssertionStats& stats) override {
        const Catch::AssertionResult& result = stats.assertionResult;
        if (result.isOk() || isProbing) return;
        const auto type = result.getResultType();
        if (type == Catch::ResultWas::ThrewException || type == Catch::ResultWas::FatalErrorCondition) {
            conclude({.kind = Kind::fault, .name = "\"" + testName_ + "\": " + std::string(result.getMessage())});
        }
        wire::Failure failure{warpwise::FindingKind::wrongResult, "wrong result",
                              "The trial \"" + testName_ + "\" failed."};
        for (const Catch::MessageInfo& info : stats.infoMessages) failure.message += " " + info.message;
        if (result.hasExpression()) {
            failure.picture = {"expected  " + result.getExpression(), "which is  " + result.getExpandedExpression()};
        }
        exchange({.kind = Kind::failure, .failure = failure}); // Catch2 itself decides whether the case goes on.
    }

private:
    std::string testName_;
};

} // namespace

bool isProbing = false;

wire::Answer ask(const wire::Request& request) {
    wire::Answer answer = exchange(request);
    if (answer.endsCase && isProbing) throw ProbeEnded{};
    if (answer.endsCase) SKIP("The rest of this case counts on what has failed.");
    return answer;
}

} // namespace trial::detail

using trial::detail::AssertionListener;
CATCH_REGISTER_LISTENER(AssertionListener)

/// Its one argument picks the cases: a Catch2 test spec, or one case's place from 0. With --count it prints their
/// number.
int main(int argc, char** argv) {
    if (argc != 2) return EXIT_FAILURE;
    const std::string choice = argv[1];
    const std::string count = std::to_string(Catch::getRegistryHub().getTestCaseRegistry().getAllInfos().size());
    if (choice == "--count") return std::puts(count.c_str()) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;

    const char* seed = std::getenv("WARPWISE_SEED"); // Any user could read an argument.
    if (seed == nullptr) return EXIT_FAILURE;
    trial::detail::seedRandomValues(std::stoull(seed));

    std::vector<const char*> options{argv[0], "--order", "decl", "--rng-seed", seed, "--allow-running-no-tests"};
    if (std::isdigit(choice[0]) != 0)
        options.insert(options.end(), {"*", "--shard-count", count.c_str(), "--shard-index"});
    options.push_back(choice.c_str());
    Catch::Session session;
    if (session.applyCommandLine(static_cast<int>(options.size()), options.data()) != 0) return EXIT_FAILURE;
    session.run(); // The listener has passed on each failure.
    trial::detail::conclude({.kind = trial::wire::Request::Kind::done});
}
