#include "grader/passes.h"

#include <algorithm>
#include <set>

#include "grader/host_source.h"
#include "grader/nvcc_plan.h"

namespace warpwise {
namespace {

using Kind = Pass::Kind;

/// Several passes run at once. One that needs more is left to nvcc, which runs it alone.
constexpr std::size_t memoryForAPass = gibibyte;

const std::set<fs::path> products = {".o", ".ptx", ".module_id", ".fatbin", ".cubin"};

/// What nvcc's generated code includes, after the preprocessor has finished with the source.
constexpr std::string_view lateIncludes = "#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__\n"
                                          "#include \"crt/host_runtime.h\"\n"
                                          "#include \"fatbinary_section.h\"\n";

class Passes {
public:
    Passes(const Toolbox& tools, NvccPlan plan, fs::path folder)
        : tools_(tools), plan_(std::move(plan)), folder_(std::move(folder)), outcomes_(plan_.passes.size()) {}

    std::optional<Outcome> run() {
        const std::optional<Key> key = preprocess();
        if (!key) return failure();
        if (std::optional<Outcome> recalled = tools_.recall(*key)) return recalled;
        if (!runFrontEnds() || !runTheRest()) return failure();

        Outcome together;
        for (const Outcome& outcome : outcomes_) {
            together.out += outcome.out;
            together.err += outcome.err;
        }
        if (isRepeatable_) tools_.remember(*key, together, productsInFolder());
        return together;
    }

private:
    /// The preprocessor always runs, so the key holds what the compiler would see now: whichever headers are found,
    /// whatever __has_include says, and the time if the source asks for it.
    std::optional<Key> preprocess() {
        std::future<Outcome> late = std::async(std::launch::async, &Passes::preprocessLateIncludes, this);
        const bool succeeded = runSideBySide(Kind::preprocessor, &Pass::line);
        const Outcome lateText = late.get();
        if (!succeeded || !lateText.succeeded()) return std::nullopt;

        Key key = toolkit().add(aliased(lateText.out));
        for (std::size_t i = 0; i < outcomes_.size(); ++i) {
            const Pass& pass = plan_.passes[i];
            key.add(pass.line).add(aliased(outcomes_[i].err));
            if (pass.kind == Kind::preprocessor) key.addContentOf(real(pass.fileAfter("-o")));
        }
        return key;
    }

    Outcome preprocessLateIncludes() const {
        if (plan_.passes.back().kind != Kind::hostCompiler) return {};
        const fs::path source = folder_ / "late.cpp";
        writeFile(source, lateIncludes);
        return shell(hostCompilerWithoutFiles() + " -E " + aliased(source));
    }

    Key toolkit() const {
        Key key = tools_.toolchain().addIdentityOf(tools_.installation().nvcc);
        for (const fs::path folder : split(variable("PATH") + ":" + variable("CICC_PATH"), ':')) {
            for (const char* name : {"cudafe++", "cicc", "ptxas", "fatbinary"}) key.addIdentityOf(folder / name);
        }
        return key.addIdentityOf(variable("NVVMIR_LIBRARY_DIR") + "/libdevice.10.bc");
    }

    /// cicc waits for cudafe++ only to read the module's id. It can work that out itself, and nearly always agrees.
    bool runFrontEnds() {
        const auto readsId = [](const Pass& pass) {
            return pass.kind == Kind::frontEnd && !contains(pass.line, " --gen_module_id_file ");
        };
        const auto reader = std::ranges::find_if(plan_.passes, readsId);
        if (reader == plan_.passes.end()) return runSideBySide(Kind::frontEnd, &Pass::line);

        const std::string id = reader->fileAfter("--module_id_file_name");
        const std::string ownId = id + "_of_device";
        const auto independent = [&](const Pass& pass) {
            return readsId(pass) ? replaceAll(pass.line, id + "\"", ownId + "\" --gen_module_id_file") : pass.line;
        };
        if (id.empty() || !runSideBySide(Kind::frontEnd, independent)) return false;
        if (!fs::exists(real(id)) || !fs::exists(real(ownId))) return false;
        if (readFile(real(id)) == readFile(real(ownId))) return true;
        return (outcomes_[reader - plan_.passes.begin()] = shell(reader->line)).succeeded();
    }

    bool runTheRest() {
        for (std::size_t i = 0; i < outcomes_.size(); ++i) {
            const Pass& pass = plan_.passes[i];
            if (pass.kind == Kind::backEnd) outcomes_[i] = shell(pass.line);
            if (pass.kind == Kind::hostCompiler) outcomes_[i] = compileHostCode(pass);
            if (!outcomes_[i].succeeded()) return false;
        }
        return true;
    }

    Outcome compileHostCode(const Pass& pass) {
        const HostSource source(tools_, real(plan_.passes[1].fileAfter("--gen_c_file_name")));
        isRepeatable_ = !source.mayEmbedFiles();
        const auto compile = [&](const std::string& flags) { return shell(hostCompilerWithoutFiles() + " " + flags); };
        const bool isDone = source.compileQuickly(hostCompilerWithoutFiles(), compile, pass.fileAfter("-o"));
        return isDone ? Outcome{} : shell(pass.line);
    }

    /// The line ends in "SOURCE" -o "OBJECT".
    std::string hostCompilerWithoutFiles() const {
        const std::string& line = plan_.passes.back().line;
        return line.substr(0, line.rfind(" \"", line.rfind(" -o \"")));
    }

    bool runSideBySide(Kind kind, const std::function<std::string(const Pass&)>& lineOf) {
        std::map<std::size_t, std::future<Outcome>> running;
        for (std::size_t i = 0; i < outcomes_.size(); ++i) {
            if (plan_.passes[i].kind == kind)
                running[i] = std::async(std::launch::async, &Passes::shell, this, lineOf(plan_.passes[i]));
        }
        for (auto& [i, outcome] : running) outcomes_[i] = outcome.get();
        return std::ranges::all_of(outcomes_, &Outcome::succeeded);
    }

    Outcome shell(const std::string& line) const {
        Command command = tools_.command({"/bin/sh", "-c", line});
        for (const auto& [name, value] : plan_.variables) command.environment[name] = value;
        command.limits.memoryBytes = std::min(command.limits.memoryBytes, memoryForAPass);
        return tools_.run(command);
    }

    /// Time that has run out is not spent a second time.
    std::optional<Outcome> failure() const {
        const auto late = std::ranges::find(outcomes_, Exceeded::time, &Outcome::exceeded);
        return late != outcomes_.end() ? std::optional(*late) : std::nullopt;
    }

    Paths productsInFolder() const {
        Paths files;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
            if (products.contains(entry.path().extension())) files.push_back(entry.path());
        }
        return files;
    }

    std::string variable(const std::string& name) const {
        return plan_.variables.contains(name) ? plan_.variables.at(name) : "";
    }
    std::string aliased(const std::string& text) const { return tools_.submission().withAlias(text); }
    fs::path real(const std::string& path) const { return tools_.submission().withoutAlias(path); }

    const Toolbox& tools_;
    const NvccPlan plan_;
    const fs::path folder_;
    std::vector<Outcome> outcomes_; ///< One for each pass. Those that have not run count as successes.
    bool isRepeatable_ = true;
};

} // namespace

std::optional<Outcome> runPasses(const Toolbox& tools, const Arguments& nvccCommand, const fs::path& folder) {
    if (!tools.caches()) return std::nullopt;
    const Outcome listing = tools.run(nvccCommand + Arguments{"--dryrun"});
    std::optional<NvccPlan> plan = readPlan(tools.submission().withAlias(listing.out + listing.err));
    if (!listing.succeeded() || !plan) return std::nullopt;
    return Passes(tools, std::move(*plan), folder).run();
}

} // namespace warpwise
