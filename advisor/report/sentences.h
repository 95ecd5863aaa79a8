// The lines that the brief and the full text share.
#pragma once

#include "advisor/report/report.h"

namespace sadvise {

using Lines = std::vector<std::string>;

// The last column of a table of options.
std::string_view SayPriceUnit(Objective objective);
std::string SayPriceOf(const Estimate& option, Objective objective);

// "job 41 ran 23 min on 1 H200."
std::string SayRun(const Run& run);

// The verdict and a table of the options, indented, in 80 columns; or why there is no verdict.
Lines SayVerdict(const Report& report);

Lines SayOptions(Verdict verdict, const Options& options, const std::string& on_gpu,
                 Objective objective);

std::string SayChoice(Verdict verdict);                 // "stay on the GPU"
std::string SayBaseline(const Conclusion& conclusion);  // "as it ran"

// Each is empty where there is nothing to say.
std::string SayWhatToDo(const Report& report);  // the verdict in plain words
std::string SayEfficiency(const Report& report);
std::string SayLinkSensitivity(const Report& report);
std::string SayBreakEven(const Report& report);

// "The same 144 MiB goes down and up again 24,000 times (step(), heat.cu:88). Saves 22 min."
std::string SayFinding(const Finding& finding);

// How much was traced, at what cost, and what was lost. Empty if nothing was traced.
std::string SayCoverage(const Report& report);

// The notes, and the word on a borrowed profile.
Lines Caveats(const Report& report);

// One text, in which whatever came from the job is printable.
std::string Join(const Lines& lines);

}  // namespace sadvise
