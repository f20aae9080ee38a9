#include "grader/entry_points.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include <fmt/format.h>

namespace warpwise {
namespace {

/// Each line is "address type name", and with `withPlaces` then a tab and "file:line".
std::vector<std::string> symbolTable(const Compiler& compiler, const Build& build, bool withPlaces = false) {
    Arguments command = {"nm", "--defined-only", build.object()};
    // Told the format, nm does not load every compiler's plugin to guess it, which can take ten times as long.
    command.emplace_back(withPlaces ? "--line-numbers" : "--target=elf64-little");
    const Outcome outcome = compiler.tools().runOrRecall(command, {});
    if (!outcome.succeeded()) throw std::runtime_error("nm failed: " + outcome.err);
    return linesOf(outcome.out);
}

std::optional<Symbol> functionIn(const std::string& tableLine) {
    const std::vector<std::string> fields = split(split(tableLine, '\t')[0], ' ');
    if (fields.size() != 3 || !contains("TtW", fields[1])) return std::nullopt;
    return parseSymbol(fields[2]);
}

std::vector<Symbol> hostFunctions(const Compiler& compiler, const Build& build) {
    std::vector<Symbol> functions;
    for (const std::string& line : symbolTable(compiler, build)) {
        if (const auto function = functionIn(line)) functions.push_back(*function);
    }
    return functions;
}

std::vector<Symbol> kernelsOf(const Build& build, const std::vector<Symbol>& onHost) {
    constexpr std::string_view directive = ".entry ";
    std::vector<Symbol> kernels;
    for (const std::string& line : linesOf(readFile(build.intermediate(".ptx")))) {
        const std::size_t at = line.find(directive);
        if (at == std::string::npos || !line.starts_with('.')) continue;
        const std::size_t start = at + directive.size();
        Symbol& kernel = kernels.emplace_back(parseSymbol(trim(line.substr(start, line.find('(') - start))));
        if (kernel.parameters) continue;

        // An extern "C" name has no types, but nvcc's launch stub for it does.
        const std::string stub = fmt::format("__device_stub__Z{}{}", kernel.name.size(), kernel.name);
        const auto found = std::ranges::find_if(onHost, [&](const Symbol& s) { return s.name.starts_with(stub); });
        if (found == onHost.end()) continue;
        kernel.parameters = found->parameters;
        kernel.readable += found->readable.substr(found->readable.find('('));
    }
    return kernels;
}

bool fits(const Symbol& symbol, const Signature& signature) {
    return !symbol.parameters || std::ranges::equal(*symbol.parameters, signature.parameters, {}, {}, &Parameter::type);
}

std::vector<Location> placeOf(const std::string& name, const Compiler& compiler, const Build& build) {
    for (const std::string& line : symbolTable(compiler, build, true)) {
        const auto function = functionIn(line);
        const std::size_t tab = line.find('\t');
        const std::size_t colon = line.rfind(':');
        if (!function || function->name != name || tab == std::string::npos || colon == std::string::npos) continue;
        const auto number = static_cast<int>(std::strtol(&line[colon + 1], nullptr, 10));
        if (const auto place = compiler.submission().locate(line.substr(tab + 1, colon - tab - 1), number))
            return {*place};
    }
    return {};
}

/// The source of warpwiseCall, which tools/grader/trial/children/caller.cpp declares.
std::string glueFor(const Signature& signature, const Symbol& symbol) {
    std::vector<std::string> types;
    std::vector<std::string> values;
    for (const Parameter& parameter : signature.parameters) {
        types.push_back(parameter.type.pointers > 0 ? "void*" : parameter.type.base);
        values.push_back(fmt::format("*static_cast<{}*>(arguments[{}])", types.back(), values.size()));
    }
    return fmt::format("{} function({}) asm(\"{}\");\n"
                       "extern \"C\" long double warpwiseCall(void** arguments) {{ return function({}){}; }}\n",
                       signature.result.base, join(types, ", "), symbol.mangled, join(values, ", "),
                       signature.result.base == "void" ? ", 0" : "");
}

fs::path linkCaller(const Compiler& compiler, const Build& build, const Signature& signature, const Symbol& symbol) {
    std::string program = build.hostFolder / ("call-" + signature.name);
    if (fs::exists(program)) return program;
    const std::string object = program + "-student.o";
    // A static function is as good an answer as any.
    Outcome outcome = compiler.tools().runOrRecall(
        {"objcopy", "--globalize-symbol=" + symbol.mangled, build.object(), object}, {object});
    if (outcome.succeeded()) {
        const fs::path glue = compiler.compileGlue(program + ".cpp", glueFor(signature, symbol));
        const fs::path caller = compiler.submission().scratch() / "lib/libwarpwise_caller.a";
        outcome = compiler.link(build, {object, glue, caller, "-Xlinker", "--wrap=main"}, program);
    }
    if (!outcome.succeeded()) throw std::runtime_error("The trials could not be linked: " + outcome.err);
    return program;
}

} // namespace

std::variant<Symbol, Finding> findFunction(const Compiler& compiler, const Build& build, const Signature& signature) {
    std::vector<Symbol> onHost = hostFunctions(compiler, build);
    std::vector<Symbol> kernels = kernelsOf(build, onHost);
    const auto hasOtherName = [&](const Symbol& symbol) { return symbol.name != signature.name; };
    std::erase_if(kernels, hasOtherName);
    std::erase_if(onHost, hasOtherName);
    // Each kernel has a twin on the host, which launches it.
    std::erase_if(onHost, [&](const Symbol& function) {
        return std::ranges::any_of(kernels, [&](const Symbol& kernel) {
            return kernel.mangled == function.mangled || kernel.parameters == function.parameters;
        });
    });

    std::vector<Symbol>& candidates = signature.isKernel ? kernels : onHost;
    std::ranges::stable_sort(candidates, {}, [](const Symbol& symbol) { return symbol.readable.size(); });
    const auto match = std::ranges::find_if(candidates, [&](const Symbol& symbol) { return fits(symbol, signature); });
    if (match != candidates.end()) return *match;

    Finding finding{FindingKind::requirement, "changed signature",
                    fmt::format("The trials call {}, so it must be declared as: {}", signature.name, signature.text),
                    "The parameters' names and const are up to you; their types and their order are not.",
                    placeOf(signature.name, compiler, build)};
    for (const Symbol& kernel : kernels) finding.excerpt.push_back("found: __global__ " + kernel.readable);
    for (const Symbol& function : onHost) finding.excerpt.push_back("found: " + function.readable + ", on the host");
    if (finding.excerpt.empty()) {
        finding.title = "missing function";
        finding.advice = "Was it renamed? If it is static, inline or a template, your program must also use it.";
    }
    return finding;
}

Arguments commandToCall(const Compiler& compiler, const Build& build, const Signature& signature,
                        const Symbol& symbol) {
    if (!signature.isKernel) return {linkCaller(compiler, build, signature, symbol)};
    const fs::path& tools = compiler.installation().build;
    const fs::path launcher = tools / "bin/warpwise-launcher";
    // A GPU gets machine code, since a driver may be too old to read this toolkit's PTX.
    if (build.target == Target::gpu) return {launcher, "libcuda.so.1", build.intermediate(".fatbin")};
    return {launcher, compiler.submission().scratch() / "lib/libwarpwise_sim.so", build.intermediate(".ptx")};
}

} // namespace warpwise
