#include "simulator/engine/log.h"

#include <fcntl.h>
#include <sysexits.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <nlohmann/json.hpp>
#include <utility>

namespace warpwise::engine {
namespace {

using checkers::Finding;
using checkers::Kind;
using Json = nlohmann::json;

constexpr uint64_t mostRecordsOfAType = 10'000;

std::string lineOf(const Json& record) {
    return record.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json jsonOf(machine::Dim3 size) {
    return Json::array({size.x, size.y, size.z});
}

Json jsonOf(const machine::Location& location) {
    return {{"file", location.file}, {"line", location.line}};
}

Json jsonOf(const checkers::Costs& costs) {
    Json counts = Json::object();
    for (size_t i = 0; i < costs.size(); i++) counts[checkers::costNames[i]] = costs[i];
    return counts;
}

Json jsonOf(const checkers::Activity& activity) {
    const std::pair<const char*, uint64_t> counts[] = {{"storing_threads", activity.storingThreads},
                                                       {"most_stores_by_a_thread", activity.mostStoresByAThread},
                                                       {"global_loads", activity.global[0]},
                                                       {"global_stores", activity.global[1]},
                                                       {"global_atomics", activity.global[2]},
                                                       {"shared_loads", activity.shared[0]},
                                                       {"shared_stores", activity.shared[1]},
                                                       {"shared_atomics", activity.shared[2]},
                                                       {"constant_loads", activity.constantLoads},
                                                       {"compare_and_swaps", activity.compareAndSwaps},
                                                       {"barriers", activity.barriers},
                                                       {"shuffles", activity.shuffles},
                                                       {"loaded_bytes", activity.loadedBytes},
                                                       {"bytes_stored_on_host", activity.bytesStoredOnHost},
                                                       {"bytes_loaded_from_host", activity.bytesLoadedFromHost}};
    Json object = Json::object();
    for (const auto& [name, count] : counts) object[name] = count;
    return object;
}

void dropUnknownAndRepeated(std::vector<machine::LocationId>& locations) {
    std::set<machine::LocationId> seen{machine::noLocation};
    std::erase_if(locations, [&](machine::LocationId location) { return !seen.insert(location).second; });
}

} // namespace

Log::Log(const Settings& settings, const machine::SourceMap& sources) : settings_(settings), sources_(sources) {
    if (!settings.logPath.empty())
        file_ = open(settings.logPath.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
}

void Log::finding(Finding finding) {
    const bool endsTheRun =
        finding.kind == Kind::unsupported || finding.kind == Kind::hang || finding.kind == Kind::overBudget;
    if (settings_.countsCosts && !endsTheRun) return;
    dropUnknownAndRepeated(finding.locations);
    std::vector<machine::LocationId> places = finding.locations;
    std::ranges::sort(places);
    if (!reported_.emplace(finding.kind, finding.isWarning, places).second) return;
    hasErrors_ |= !finding.isWarning;
    if (held_.empty()) writeFinding(finding);
    else held_.push_back({std::move(finding), false});
}

void Log::suspect(Finding finding) {
    dropUnknownAndRepeated(finding.locations);
    const auto isSame = [&](const Held& held) {
        return held.isSuspicion && held.finding.locations == finding.locations;
    };
    if (!settings_.countsCosts && std::ranges::none_of(held_, isSame)) held_.push_back({std::move(finding), true});
}

void Log::dropSuspicions() {
    release(false);
}

void Log::confirmSuspicions() {
    release(true);
}

void Log::release(bool withSuspicions) {
    for (const Held& held : std::exchange(held_, {})) {
        // What a launch that never ran left unwritten needs no second mention.
        const bool isEcho = withSuspicions && held.finding.isWarning && held.finding.kind == Kind::uninitializedRead;
        if ((withSuspicions || !held.isSuspicion) && !isEcho) writeFinding(held.finding);
        hasErrors_ |= withSuspicions && held.isSuspicion;
    }
}

void Log::writeFinding(const Finding& finding) {
    const char* severity = finding.isWarning ? "warning" : "error";
    if (file_ < 0) {
        std::string text;
        for (const machine::LocationId id : finding.locations)
            text += sources_[id].file + ":" + std::to_string(sources_[id].line) + ": ";
        writeLine(text + severity + ": " + finding.title + "\n  " + finding.message + "\n  " + finding.advice + "\n");
        return;
    }
    Json locations = Json::array();
    for (const machine::LocationId id : finding.locations) locations.push_back(jsonOf(sources_[id]));
    if (!admits("finding")) return;
    writeLine(lineOf({{"type", "finding"},
                      {"kind", checkers::nameOf(finding.kind)},
                      {"severity", severity},
                      {"title", finding.title},
                      {"message", finding.message},
                      {"advice", finding.advice},
                      {"locations", locations}}));
}

void Log::launch(const LaunchRecord& record) {
    if (!admits("launch")) return;
    const machine::LaunchRequest& request = *record.request;
    Json json = {{"type", "launch"},
                 {"id", record.id},
                 {"kernel", request.kernel->name},
                 {"grid", jsonOf(request.grid)},
                 {"block", jsonOf(request.block)},
                 {"shared_bytes", request.dynamicSharedBytes},
                 {"stream", record.stream},
                 {"locations", Json::array()},
                 {"activity", jsonOf(record.activity)}};
    if (record.location != machine::noLocation) json["locations"].push_back(jsonOf(sources_[record.location]));
    if (record.blocksRunByWorkers != 0) json["blocks_run_by_workers"] = record.blocksRunByWorkers;
    if (record.costs != nullptr) {
        json["cost"] = jsonOf(record.costs->total());
        json["lines"] = Json::array();
        for (const auto& [location, costs] : record.costs->byLine()) {
            if (location == machine::noLocation) continue;
            json["lines"].emplace_back(jsonOf(sources_[location]))["cost"] = jsonOf(costs);
        }
    }
    writeLine(lineOf(json));
}

void Log::print(uint64_t launch, machine::Dim3 block, machine::Dim3 thread, const std::string& text) {
    if (!admits("print")) return;
    writeLine(lineOf(
        {{"type", "print"}, {"launch", launch}, {"block", jsonOf(block)}, {"thread", jsonOf(thread)}, {"text", text}}));
}

void Log::copy(const CopyRecord& record) {
    if (!admits("copy")) return;
    const char* direction =
        record.fromDevice ? (record.toDevice ? "on-device" : "to-host") : (record.toDevice ? "to-device" : "on-host");
    writeLine(lineOf({{"type", "copy"},
                      {"direction", direction},
                      {"bytes", record.bytes},
                      {"async", record.isAsync},
                      {"stream", record.stream},
                      {"pinned", record.pinned},
                      {"kernel_wrote", record.kernelWrote}}));
}

void Log::allocation(std::string_view memory, uint64_t bytes) {
    if (admits("allocation")) writeLine(lineOf({{"type", "allocation"}, {"memory", memory}, {"bytes", bytes}}));
}

void Log::calls(const std::map<std::string_view, uint64_t>& counts) {
    Json object = Json::object();
    for (const auto& [name, count] : counts) object[std::string(name)] = count;
    if (admits("calls")) writeLine(lineOf({{"type", "calls"}, {"counts", object}}));
}

void Log::concurrency(uint64_t overlaps, uint64_t hostThreads) {
    if (admits("concurrency"))
        writeLine(lineOf({{"type", "concurrency"}, {"overlaps", overlaps}, {"host_threads", hostThreads}}));
}

void Log::returned(uint64_t unfinishedLaunches) {
    if (admits("returned")) writeLine(lineOf({{"type", "returned"}, {"unfinished_launches", unfinishedLaunches}}));
}

void Log::interruptedKernel() {
    if (admits("interrupted")) writeLine("{\"type\":\"interrupted\"}\n");
}

void Log::timing() {
    if (!written_.contains("timing") && admits("timing")) writeLine("{\"type\":\"timing\"}\n");
}

void Log::progress(const std::string& kernel, uint64_t blocksDone, uint64_t blocks) {
    if (admits("progress"))
        writeLine(lineOf({{"type", "progress"}, {"kernel", kernel}, {"blocks_done", blocksDone}, {"blocks", blocks}}));
}

void Log::trace(const std::string& record) {
    if (admits("trace")) writeLine(record);
}

void Log::failure(const std::string& message) {
    writeLine(lineOf({{"type", "failure"}, {"message", message}}));
}

bool Log::admits(std::string_view type) {
    if (file_ < 0) return false;
    const uint64_t count = ++written_[type];
    if (count == mostRecordsOfAType + 1) writeLine(lineOf({{"type", "truncated"}, {"of", type}}));
    return count <= mostRecordsOfAType;
}

void Log::writeLine(const std::string& line) const {
    for (std::string_view left = line; !left.empty();) {
        const ssize_t done = write(file_ >= 0 ? file_ : STDERR_FILENO, left.data(), left.size());
        if (done < 0 && errno == EINTR) continue;
        // A log with a gap could be missing the one finding that fails the program.
        if (done < 0 && file_ >= 0 && (errno == ENOSPC || errno == EDQUOT || errno == EIO)) _exit(EX_IOERR);
        if (done <= 0) return;
        left.remove_prefix(done);
    }
}

} // namespace warpwise::engine
