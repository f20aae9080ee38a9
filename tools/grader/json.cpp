#include "grader/json.h"

#include <nlohmann/json.hpp>

namespace warpwise {
namespace {

using Json = nlohmann::ordered_json;

constexpr int reportSchema = 1;

Location locationFrom(const Json& record) {
    return {record.at("file").get<std::string>(), record.at("line").get<int>()};
}

void readFinding(const Json& record, SimulatorLog& log) {
    Finding finding{record.at("kind").get<std::string>(), record.at("title").get<std::string>(),
                    record.at("message").get<std::string>(), record.value("advice", "")};
    finding.severity = record.at("severity") == "warning" ? Severity::warning : Severity::error;
    for (const Json& location : record.at("locations")) finding.locations.push_back(locationFrom(location));
    log.findings.push_back(std::move(finding));
}

void readLaunch(const Json& record, SimulatorLog& log) {
    Launch launch;
    record.at("id").get_to(launch.id);
    record.at("kernel").get_to(launch.kernel);
    record.at("grid").get_to(launch.grid);
    record.at("block").get_to(launch.block);
    record.at("stream").get_to(launch.stream);
    record.at("activity").get_to(launch.activity);
    launch.cost = record.value("cost", Counts{});
    for (const Json& line : record.value("lines", Json::array())) {
        launch.lines.push_back({locationFrom(line), line.at("cost").get<Counts>()});
    }
    log.launches.push_back(std::move(launch));
    log.progress.clear();
}

void readPrint(const Json& record, SimulatorLog& log) {
    log.prints.push_back({record.at("launch").get<int>(), record.at("block").get<Dimensions>(),
                          record.at("thread").get<Dimensions>(), record.at("text").get<std::string>()});
}

void readCopy(const Json& record, SimulatorLog& log) {
    log.hostCounts["bytes." + record.at("direction").get<std::string>()] += record.at("bytes").get<long long>();
}

void readAllocation(const Json& record, SimulatorLog& log) {
    ++log.hostCounts["allocations." + record.at("memory").get<std::string>()];
}

void readCalls(const Json& record, SimulatorLog& log) {
    for (const auto& [name, count] : record.at("counts").get<Counts>()) log.hostCounts["calls." + name] += count;
}

void readProgress(const Json& record, SimulatorLog& log) {
    log.progress = record.at("kernel").get<std::string>() + " has done " + record.at("blocks_done").dump() + " of " +
                   record.at("blocks").dump() + " blocks";
}

const std::map<std::string, void (*)(const Json&, SimulatorLog&)> readers = {
    {"finding", readFinding},
    {"launch", readLaunch},
    {"print", readPrint},
    {"copy", readCopy},
    {"allocation", readAllocation},
    {"calls", readCalls},
    {"progress", readProgress},
    {"returned",
     [](const Json& record, SimulatorLog& log) {
         log.hostCounts["unfinished_launches"] = record.value("unfinished_launches", 0LL);
     }},
    {"timing", [](const Json&, SimulatorLog& log) { log.askedForTime = true; }},
    {"truncated", [](const Json& record, SimulatorLog& log) { log.truncated.insert(record.value("of", "")); }},
    {"failure", [](const Json& record, SimulatorLog& log) { log.failure = record.value("message", "no reason"); }},
};

Json toJson(const Location& location) {
    return {{"file", location.file}, {"line", location.line}};
}

Json toJson(const Step& step) {
    return {{"passed", step.passed}, {"text", step.text}, {"stage", nameOf(step.stage)}};
}

Json toJson(const LineCost& line) {
    return {{"file", line.location.file}, {"line", line.location.line}, {"cost", line.cost}};
}

Json toJson(const Finding& finding);
Json toJson(const Launch& launch);

template <typename T>
Json toJson(const std::vector<T>& values) {
    Json list = Json::array();
    for (const T& value : values) list.push_back(toJson(value));
    return list;
}

Json toJson(const Finding& finding) {
    Json object = {
        {"kind", finding.kind},       {"severity", finding.severity == Severity::error ? "error" : "warning"},
        {"title", finding.title},     {"message", finding.message},
        {"advice", finding.advice},   {"locations", toJson(finding.locations)},
        {"excerpt", finding.excerpt},
    };
    if (!finding.trial.empty()) object["trial"] = finding.trial;
    return object;
}

Json toJson(const Launch& launch) {
    Json object = {{"kernel", launch.kernel}, {"grid", launch.grid}, {"block", launch.block}};
    if (!launch.cost.empty()) {
        object["cost"] = launch.cost;
        object["lines"] = toJson(launch.lines);
    }
    return object;
}

} // namespace

void readToolchain(const std::string& text, Installation& installation) {
    const Json toolchain = Json::parse(text);
    toolchain.at("nvcc").get_to(installation.nvcc);
    toolchain.at("nvcc_version").get_to(installation.nvccVersion);
    toolchain.at("cxx").get_to(installation.cxx);
    toolchain.at("trial_cxxflags").get_to(installation.trialCompileFlags);
    toolchain.at("trial_ldflags").get_to(installation.trialLinkFlags);
    installation.cudaLib = toolchain.at("cuda_lib").get<std::string>();
}

SimulatorLog parseLog(std::string_view text) {
    SimulatorLog log;
    std::vector<std::string> lines = split(text, '\n');
    lines.pop_back(); // Empty, or cut short.
    for (const std::string& line : lines) {
        try {
            const Json record = Json::parse(line);
            const auto reader = readers.find(record.at("type").get<std::string>());
            if (reader != readers.end()) reader->second(record, log);
        } catch (const Json::exception& problem) {
            // The lost record may have been a finding, so there can be no pass.
            log.failure = std::string("its log is damaged: ") + problem.what();
        }
    }
    return log;
}

std::string renderJson(const Report& report) {
    Json object = {
        {"schema", reportSchema},
        {"verdict", nameOf(report.verdict())},
        {"backend", nameOf(report.backend)},
        {"file", report.file},
        {"exit_code", report.exitCode ? Json(*report.exitCode) : Json()},
        {"stdout", report.out},
        {"stderr", report.err},
        {"findings", toJson(report.findings)},
        {"launches", toJson(report.launches)},
        {"steps", toJson(report.steps)},
        {"notes", report.notes},
        {"confinement", nameOf(report.confinement)},
    };
    if (report.seed) object["seed"] = *report.seed;
    if (!report.gpuName.empty()) object["gpu"] = report.gpuName;
    if (!report.error.empty()) object["error"] = report.error;
    return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace warpwise
