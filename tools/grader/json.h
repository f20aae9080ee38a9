// All the JSON that the grader reads or writes, in one file because the library is slow to compile.
#pragma once

#include <string>
#include <string_view>

#include "grader/installation.h"
#include "grader/report.h"

namespace warpwise {

void readToolchain(const std::string& text, Installation& installation);

/// docs/report.md describes it. Bytes that are not UTF-8 become U+FFFD.
std::string renderJson(const Report& report);

/// tools/web/viewer/trace.d.ts describes it. To fit, it loses its later runs, and then the ends of its sources' lines.
std::string renderTrace(const Report& report, std::size_t mostBytes);

} // namespace warpwise
