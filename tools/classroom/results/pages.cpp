#include "classroom/results/pages.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include "classroom/results/markup.h"

namespace warpwise {
namespace {

constexpr std::string_view pageTop = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<style>
:root { --ink: #1d2733; --soft: #5b6877; --page: #f4f6f8; --card: #fff; --line: #dde3e9; --bar: #2f7d6d; --warn: #b45309 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6ebf0; --soft: #9aa7b4; --page: #14191f; --card: #1d242c; --line: #333d48; --bar: #55b8a3; --warn: #f0a44b }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--page); max-width: 56rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { margin: 0 } h2 { font-size: 1.1rem; margin: 0 } p { margin: .2rem 0 }
section, .tiles div { background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: 1rem 1.25rem }
section { margin: 1rem 0; break-inside: avoid }
.soft { color: var(--soft) } .warn { color: var(--warn) }
.tiles { display: flex; flex-wrap: wrap; gap: 1rem; margin-top: 1rem } .tiles div { flex: 1; min-width: 6rem }
.tiles b { display: block; font-size: 1.7rem; line-height: 1.2 }
table { width: 100%; border-collapse: collapse; table-layout: fixed; margin-top: .6rem }
.spread td { text-align: center; vertical-align: bottom; padding: 0 3px; font-size: .85rem }
.spread th { border-top: 1px solid var(--line); text-align: center;
  color: var(--soft); font-size: .8rem; font-weight: normal }
.spread i { display: block; background: var(--bar); border-radius: 3px 3px 0 0 }
.mistakes td { border-top: 1px solid var(--line); padding: .55rem 0; vertical-align: top }
.mistakes td:first-child { width: 7rem; padding-right: 1.25rem }
.mistakes i { display: block; height: 5px; min-width: 3px; background: var(--warn); border-radius: 3px }
ul { margin: .6rem 0 0; padding-left: 1.2rem }
a { color: var(--bar) } h3 { font-size: 1rem; margin: 1rem 0 0 }
.wide { overflow-x: auto } .wide table { table-layout: auto }
.list td, .list th { border-top: 1px solid var(--line); padding: .35rem .8rem .35rem 0; text-align: left;
  vertical-align: top; overflow-wrap: normal }
.source td { font: 13px/1.45 ui-monospace, monospace; white-space: pre; vertical-align: top }
.source td:first-child { width: 1%; padding-right: 1rem; text-align: right; color: var(--soft); user-select: none }
.source .blamed { background: color-mix(in srgb, var(--warn) 16%, transparent) }
.finding { font: 14px/1.5 system-ui, sans-serif; white-space: normal; max-width: 44rem; margin: .4rem 0;
  padding: .1rem .8rem; border-left: 3px solid var(--warn) }
pre { overflow-x: auto; font-size: 13px }
</style>
<title>{{ title }}</title>
</head>
<body>
)";

} // namespace

std::string renderPage(std::string_view body, const nlohmann::json& data) {
    return renderMarkup(std::string(pageTop).append(body) + "</body>\n</html>\n", data);
}

std::string linkTo(const StudentMarks& student) {
    std::string link;
    for (const unsigned char c : student.fileName)
        link += c < 128 && std::isalnum(c) != 0 ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
    return link + ".html";
}

} // namespace warpwise
