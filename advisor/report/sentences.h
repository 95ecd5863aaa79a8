// The lines that the brief and the full text share.
#pragma once

#include "advisor/report/report.h"

namespace sadvise::report {

using Lines = std::vector<std::string>;

// The last column of a table of options.
std::string_view DescribePriceUnit(model::Objective objective);
std::string DescribePriceOf(const Estimate& option, model::Objective objective);

// "job 41 ran 23 min on 1 H200."
std::string DescribeRun(const Run& run);

// The verdict and a table of the options, indented, in 80 columns; or why there is no verdict.
Lines DescribeVerdict(const assess::Assessment& assessment);

Lines DescribeOptions(model::Verdict verdict, const model::Options& options,
                      const std::string& on_gpu, model::Objective objective);

std::string DescribeChoice(model::Verdict verdict);                  // "stay on the GPU"
std::string DescribeBaseline(const assess::Conclusion& conclusion);  // "as it ran"

// Each is empty where there is nothing to say.
std::string DescribeWhatToDo(const assess::Assessment& assessment);  // the verdict in plain words
std::string DescribeEfficiency(const assess::Assessment& assessment);
std::string DescribeLinkSensitivity(const assess::Assessment& assessment);
std::string DescribeBreakEven(const assess::Assessment& assessment);

// "The same 144 MiB goes down and up again 24,000 times (step(), heat.cu:88). Saves 22 min."
std::string DescribeFinding(const model::Finding& finding);

// How much was traced, at what cost, and what was lost. Empty if nothing was traced.
std::string DescribeCoverage(const assess::Assessment& assessment);

// The notes, and the word on a borrowed profile.
Lines Caveats(const assess::Assessment& assessment);

// One text, in which whatever came from the job is printable.
std::string Join(const Lines& lines);

}  // namespace sadvise::report
