// The words that the brief text and the sections of the full report share.
#pragma once

#include "advisor/assess/assessment.h"
#include "advisor/report/content.h"

namespace sadvise::report {

inline constexpr auto kWallParts =
    std::to_array<std::pair<const char*, double model::WallSplit::*>>(
        {{"kernels (the GPU at work)", &model::WallSplit::kernel},
         {"copies, with no kernel running", &model::WallSplit::copy},
         {"launching kernels", &model::WallSplit::launch},
         {"contexts and allocations", &model::WallSplit::setup},
         {"host (the CPU alone)", &model::WallSplit::host},
         {"sadvise itself", &model::WallSplit::overhead},
         {"GPU work that was not seen", &model::WallSplit::unseen}});

// "job 41 held 1 H200 for 23 min."
std::string DescribeRun(const Run& run);

std::string DescribeChoice(model::Verdict verdict);  // "stay on the GPU"
// "Keep it on a GPU: 16 cores would take about 4.1 h."
std::string DescribeVerdict(const assess::Assessment& assessment);

// `on_gpu` describes the gpu option, as in "as it ran".
VerdictTable OptionsTable(model::Verdict verdict, const model::Options& options,
                          const std::string& on_gpu, model::Objective objective);
// The run's own verdict and options, or why it has none.
VerdictTable VerdictTableOf(const assess::Assessment& assessment);

// "The GPU idles for 9 s while the host works between its steps (heat.cu:88 in step())."
std::string DescribeFinding(const model::Finding& finding);

// "9 ranks on 3 nodes sent 180 KiB, in a ring. Waiting for other ranks took ..."
std::string DescribeCommunication(const model::Communication& communication);

// Each of these is empty where there is nothing to say.
std::string DescribeWhatToDo(const assess::Assessment& assessment);
std::string DescribeBreakEven(const assess::Assessment& assessment);
// How much was traced, at what cost, and what was lost.
std::string DescribeCoverage(const assess::Assessment& assessment);

}  // namespace sadvise::report
