#include "grader/tracing.h"

namespace warpwise {

void addTrace(Report& report, const std::string& title, const Execution& traced, std::vector<Launch> costs,
              const Submission& submission) {
    if (traced.log.trace.json.empty()) return;
    TracedRun run{title, traced.log.trace.json, {}, std::move(costs), traced.outcome.out};
    for (const Location& place : traced.log.trace.places) {
        run.places.push_back(submission.locate(place.file, place.line));
        if (run.places.back() && !report.sources.contains(run.places.back()->file)) {
            report.sources[run.places.back()->file] = submission.linesOfFile(place.file);
        }
    }
    report.sources[fs::path(report.file).filename()] = linesOf(submission.text());
    report.traces.push_back(std::move(run));
}

void traceMain(Report& report, Compiler& compiler, const Allowance& allowance, const Settings& settings) {
    const auto run = [&](Target target, Instrumentation instrumentation) {
        const Build& build = compiler.build(target);
        Job job{{build.program()}, build, allowance, instrumentation};
        job.arguments.insert(job.arguments.end(), settings.arguments.begin(), settings.arguments.end());
        job.inUsersFolder = report.lesson.empty();
        return execute(job, compiler.submission(), settings.console);
    };
    const Execution traced = run(Target::findings, Instrumentation::trace);
    const bool hasCosts = !traced.wasCutShort() && compiler.build(Target::costs).problems.empty();
    addTrace(report, "main", traced,
             hasCosts ? run(Target::costs, Instrumentation::none).log.launches : std::vector<Launch>{},
             compiler.submission());
}

} // namespace warpwise
