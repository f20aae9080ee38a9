#include <charconv>
#include <stdexcept>

#include "base/shell_words.h"
#include "cli/commands.h"
#include "simulator/device/profile.h"

namespace warpwise {
namespace {

[[noreturn]] void reject(const std::string& name, const std::string& value, const std::string& wanted) {
    throw std::runtime_error(name + "=" + value + " makes no sense: it takes " + wanted + ".");
}

template <typename Number>
std::optional<Number> numberIn(const std::string& text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

} // namespace

Settings settingsFrom(const Options& options) {
    Settings settings{.arguments = shellWords(options.arguments), .nvccFlags = shellWords(options.nvccFlags)};
    if (!options.backend.empty()) {
        if (options.backend != "sim" && options.backend != "gpu") reject("BACKEND", options.backend, "sim or gpu");
        settings.backend = options.backend == "sim" ? Backend::sim : Backend::gpu;
    }
    if (!options.gpu.empty()) {
        std::vector<std::string> names;
        for (const device::Profile& profile : device::profiles()) names.emplace_back(profile.name);
        if (device::profileNamed(options.gpu) == nullptr) reject("GPU", options.gpu, "one of " + join(names, ", "));
        if (settings.backend == Backend::gpu)
            throw std::runtime_error("GPU= picks a simulated GPU, so it does not go with BACKEND=gpu.");
        settings.gpu = options.gpu;
        settings.backend = Backend::sim;
    }
    if (!options.cost.empty() && options.cost != "0") {
        if (options.cost != "1") reject("COST", options.cost, "1 or 0");
        settings.countsCosts = true;
    }
    if (!options.seed.empty()) {
        settings.seed = numberIn<unsigned>(options.seed);
        if (!settings.seed) reject("SEED", options.seed, "a whole number from 0 to 4294967295");
    }
    if (!options.timeout.empty()) {
        constexpr double longest = 1e6;
        const double seconds = numberIn<double>(options.timeout).value_or(0);
        if (!(seconds > 0 && seconds <= longest)) reject("TIMEOUT", options.timeout, "a number of seconds");
        settings.seconds = seconds;
    }
    return settings;
}

} // namespace warpwise
