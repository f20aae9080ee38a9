// A Timeline as the record that tools/web/viewer/trace.d.ts describes.
#include "simulator/checkers/wording.h"
#include "simulator/engine/timeline.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace warpwise::engine {
namespace {

namespace trace = checkers::trace;
using Json = nlohmann::json;
using machine::Region;

template <class Items, class Convert>
Json listOf(const Items& items, Convert convert) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(convert(item));
    return list;
}

template <class T>
void setIfKnown(Json& object, const char* key, const std::optional<T>& value) {
    if (value) object[key] = *value;
}

Json valueJson(const trace::Value& value) {
    return std::visit(
        []<class T>(T number) -> Json {
            if constexpr (std::is_floating_point_v<T>) {
                if (!std::isfinite(number)) return std::isnan(number) ? "NaN" : number < 0 ? "-inf" : "inf";
                return std::strtod(fmt::format("{}", number).c_str(), nullptr); // a float keeps its own few digits
            } else if constexpr (std::is_integral_v<T>) {
                constexpr double exactInJavaScript = 9e15;
                return std::abs(static_cast<double>(number)) < exactInJavaScript ? Json(number)
                                                                                 : Json(std::to_string(number));
            } else {
                return nullptr;
            }
        },
        value);
}

Json offsetsJson(const std::vector<int64_t>& offsets) {
    const int64_t step = offsets.size() > 1 ? offsets[1] - offsets[0] : 0;
    const bool isUneven =
        std::ranges::adjacent_find(offsets, [&](int64_t a, int64_t b) { return b - a != step; }) != offsets.end();
    return isUneven || offsets.size() < 4 ? Json(offsets) : Json{{"first", offsets[0]}, {"step", step}};
}

Json accessJson(const trace::Access& access) {
    Json json = {{"array", access.array},
                 {"kind", std::array{"load", "store", "atomic"}[static_cast<size_t>(access.kind)]},
                 {"size", access.size},
                 {"lanes", access.lanes},
                 {"offsets", offsetsJson(access.offsets)},
                 {"cost", access.cost}};
    if (!access.fault.empty()) json["fault"] = access.fault;
    if (!access.values.empty()) json["values"] = listOf(access.values, valueJson);
    return json;
}

Json stepJson(const std::variant<trace::LineStep, trace::BarrierStep>& step) {
    if (const auto* line = std::get_if<trace::LineStep>(&step)) {
        Json json = {{"warp", line->warp}, {"place", line->place}, {"lanes", line->lanes}};
        if (!line->accesses.empty()) json["accesses"] = listOf(line->accesses, accessJson);
        if (line->undefinedLanes != 0) json["undefinedLanes"] = line->undefinedLanes;
        if (line->wrongMaskLanes != 0) json["wrongMaskLanes"] = line->wrongMaskLanes;
        return json;
    }
    const auto& barrier = std::get<trace::BarrierStep>(step);
    const auto partyJson = [](const auto& party) { return Json{{"place", party.first}, {"threads", party.second}}; };
    Json json = {{"parties", listOf(barrier.parties, partyJson)}, {"shared", Json::object()}};
    for (const auto& [array, values] : barrier.shared)
        json["shared"][std::to_string(array)] = listOf(values, valueJson);
    return json;
}

Json blockJson(const trace::Block& block) {
    return {{"index", block.index}, {"steps", listOf(block.steps, stepJson)}, {"cutWarps", block.cutWarps}};
}

Json arrayJson(const trace::Array& array) {
    const auto rangeJson = [](checkers::Interval interval) { return Json::array({interval.start, interval.end}); };
    const bool isGlobal = array.memory <= Region::Kind::heap;
    Json json = {{"name", array.name},
                 {"space", isGlobal                               ? "global"
                           : array.memory == Region::Kind::shared ? "shared"
                                                                  : "constant"},
                 {"bytes", array.bytes},
                 {"elementSize", array.elementSize},
                 {"dimensions", array.dimensions},
                 {"read", listOf(array.read, rangeJson)},
                 {"written", listOf(array.written, rangeJson)},
                 {"unwritten", listOf(array.unwritten, rangeJson)},
                 {"knownUpTo", array.knownUpTo},
                 {"before", listOf(array.before, valueJson)},
                 {"after", listOf(array.after, valueJson)}};
    if (isGlobal) json["buffer"] = array.region;
    return json;
}

Json sideJson(const checkers::RaceSide& side) {
    Json json = {{"place", side.location}, {"writes", side.writes}, {"isAtomic", side.isAtomic}};
    if (side.thread) json.update({{"block", side.thread->block}, {"thread", side.thread->thread}});
    return json;
}

Json raceJson(const std::pair<int, checkers::Race>& entry) {
    const auto& [array, race] = entry;
    return {{"array", array},
            {"offset", race.offset},
            {"isWarning", race.isTolerated()},
            {"earlier", sideJson(race.earlier)},
            {"later", sideJson(race.later)}};
}

Json fragmentJson(const machine::Fragment* fragment) {
    if (fragment == nullptr) return nullptr;
    const auto cellJson = [](machine::Fragment::Cell cell) { return Json::array({cell.row, cell.column}); };
    return {{"rows", fragment->rows},
            {"columns", fragment->columns},
            {"elementsPerRegister", fragment->elementsPerRegister()},
            {"ofLane", listOf(fragment->ofLane, cellJson)},
            {"ofElement", listOf(fragment->ofElement, cellJson)}};
}

Json productJson(const trace::Product& product) {
    return {{"place", product.place}, {"fragments", listOf(product.fragments, fragmentJson)}};
}

Json spanJson(const trace::Span& span) {
    Json json = {{"kind", std::array{"copyIn", "copyOut", "product", "read", "write"}[static_cast<size_t>(span.kind)]},
                 {"place", span.place},
                 {"array", span.array},
                 {"bytes", Json::array({span.bytes.start, span.bytes.end})},
                 {"start", span.start}};
    setIfKnown(json, "end", span.end);
    return json;
}

Json launchJson(const trace::Launch& launch) {
    const auto sizeJson = [](machine::Dim3 size) { return Json::array({size.x, size.y, size.z}); };
    return {{"id", launch.id},
            {"kernel", launch.kernel},
            {"grid", sizeJson(launch.grid)},
            {"block", sizeJson(launch.block)},
            {"place", launch.place},
            {"numbers", launch.numbers},
            {"arrays", listOf(launch.arrays, arrayJson)},
            {"blocks", listOf(launch.blocks, blockJson)},
            {"products", listOf(launch.products, productJson)},
            {"pipeline", {{"spans", listOf(launch.pipeline.spans, spanJson)}, {"isCut", launch.pipeline.isCut}}},
            {"races", listOf(launch.races, raceJson)}};
}

Json callJson(const Timeline::Call& call) {
    Json json = {{"name", call.name}, {"kind", call.kind}, {"place", call.place}};
    setIfKnown(json, "stream", call.stream);
    setIfKnown(json, "bytes", call.bytes);
    setIfKnown(json, "launch", call.launch);
    setIfKnown(json, "awaitedBy", call.awaitedBy);
    if (call.to != nullptr) json["to"] = call.to->id;
    if (call.from != nullptr) json["from"] = call.from->id;
    if (!call.error.empty()) json["error"] = call.error;
    return json;
}

} // namespace

records::Trace Timeline::record(const machine::SourceMap& sources) const {
    std::map<uint32_t, const Region*> buffers;
    for (const Call& call : calls_) {
        for (const Region* region : {call.to, call.from}) {
            if (region != nullptr) buffers[region->id] = region;
        }
    }
    const auto bufferJson = [&](const auto& entry) {
        const Region& region = *entry.second;
        const size_t memory = std::min(static_cast<size_t>(region.kind), static_cast<size_t>(Region::Kind::variable));
        return Json{{"id", region.id},
                    {"name", checkers::hostName(sources, region)},
                    {"memory", std::array{"device", "managed", "pinned", "variable"}[memory]},
                    {"bytes", region.size}};
    };
    Json json = {{"buffers", listOf(buffers, bufferJson)},
                 {"calls", listOf(calls_, callJson)},
                 {"launches", listOf(launches_, launchJson)},
                 {"omitted", {{"calls", omittedCalls_}, {"launches", omittedLaunches_}}}};
    return {json.dump(-1, ' ', false, Json::error_handler_t::replace), sources.locations()};
}

} // namespace warpwise::engine
