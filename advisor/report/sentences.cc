#include "advisor/report/sentences.h"

#include "advisor/model/host_time.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::array kVerdicts{"unknown", "stay on the GPU", "batch on the device", "run on CPUs"};

std::string GpuName(const Run& run) {
  std::string name = run.resources.gpus == 1 ? "GPU" : "GPUs";
  if (!run.usage.gpus.empty()) name = run.usage.gpus.front().name;
  if (run.device) name = run.device->name;
  constexpr std::string_view kMaker = "NVIDIA ";
  return name.starts_with(kMaker) ? name.substr(kMaker.size()) : name;
}

std::string Row(std::string_view label, std::string_view time, std::string_view basis,
                std::string_view price) {
  return Format("  {:<31}{:<9}{:<25}{}", label, time, basis, price);
}

std::string OptionRow(ExecutionPath way, const std::string& what, const Estimate& option,
                      model::Objective objective) {
  std::string basis(Name(option.basis));
  if (option.basis != Basis::kMeasured) {
    basis += Format(", {}-{}", FormatDuration(option.low), FormatDuration(option.high));
  }
  return Row(Format("  {:<7}{}", Name(way), what), FormatDuration(option.seconds), basis,
             DescribePriceOf(option, objective));
}

// Why a job that seldom uses its GPU may still have nothing to gain.
std::string DescribeOneOffTime(const assess::Assessment& assessment) {
  const Run& run = assessment.run;
  if (assessment.conclusion.record.way != ExecutionPath::kGpu || run.critical.pauses.empty())
    return "";
  const double once =
      model::SplitHost(run.critical, assessment.split, assessment.projections.gpu).once;
  if (once < run.WallSeconds() / 2) return "";
  return Format(" {} went on one-off work, such as starting up or reading input.",
                FormatDuration(once));
}

}  // namespace

std::string_view DescribePriceUnit(model::Objective objective) {
  return objective == model::Objective::kEnergy ? "watt-hours" : "billing-hours";
}

std::string DescribePriceOf(const Estimate& option, model::Objective objective) {
  return FormatPrice(objective == model::Objective::kEnergy ? option.joules / 3600 : option.cost);
}

std::string DescribeRun(const Run& run) {
  const Resources& had = run.resources;
  if (run.imported) {
    return Format("the trace spans {}{}.", FormatDuration(run.WallSeconds()),
                  had.gpus > 0 && run.observed.kernels.count > 0
                      ? Format(" on {} {}", had.gpus, GpuName(run))
                      : "");
  }
  // Of srun's and salloc's jobs, only the steps are seen.
  const bool steps_only = run.job && run.job->step != kBatchStep;
  return Format("{} ran {}{} on {}.", run.job ? Format("job {}", run.job->id) : "the command",
                steps_only ? "steps for " : "", FormatDuration(run.WallSeconds()),
                had.gpus > 0 ? Format("{} {}", had.gpus, GpuName(run)) : FormatCores(had.cores));
}

std::string DescribeChoice(model::Verdict verdict) {
  return kVerdicts.at(static_cast<std::size_t>(verdict));
}

std::string DescribeBaseline(const assess::Conclusion& conclusion) {
  return conclusion.record.way == ExecutionPath::kGpu ? "as it ran"
                                                      : Format("job {}", conclusion.evidence_job);
}

std::string DescribeEfficiency(const assess::Assessment& assessment) {
  if (!assessment.projections.efficiency) return "";
  const model::Efficiency& shares = *assessment.projections.efficiency;
  return Format(
      "{} of the GPU's peak arithmetic was delivered. Lost: {}link {}, network {}, launches {}, "
      "host {}.",
      shares.delivered ? FormatShare(*shares.delivered) : "At most " + FormatShare(shares.kernels),
      shares.delivered ? Format("kernels below peak {}, ", FormatShare(shares.kernels)) : "",
      FormatShare(shares.link), FormatShare(shares.network), FormatShare(shares.launch),
      FormatShare(shares.host));
}

std::string DescribeLinkSensitivity(const assess::Assessment& assessment) {
  const std::optional<double>& sensitivity = assessment.projections.link_sensitivity;
  if (!sensitivity || (*sensitivity < 0.01 && assessment.projections.what_ifs.empty())) return "";
  return Format("A link 10 % slower would make the run {} longer (modelled).",
                FormatShare(*sensitivity / 10));
}

Lines DescribeOptions(model::Verdict verdict, const model::Options& options,
                      const std::string& on_gpu, model::Objective objective) {
  Lines lines{Row(Format("Verdict: {}.", DescribeChoice(verdict)), "time", "",
                  DescribePriceUnit(objective))};
  const auto add = [&](ExecutionPath way, const std::string& what) {
    const std::optional<Estimate>& option = record::OptionOf(options, way);
    if (option) lines.push_back(OptionRow(way, what, *option, objective));
  };
  add(ExecutionPath::kGpu, on_gpu);
  add(ExecutionPath::kBatch, "with the remedies");
  add(ExecutionPath::kCpu, FormatCores(options.cpu.value_or(Estimate{}).cores));
  return lines;
}

Lines DescribeVerdict(const assess::Assessment& assessment) {
  const assess::Conclusion& conclusion = assessment.conclusion;
  if (conclusion.verdict == model::Verdict::kUnknown)
    return {"  Verdict: unknown. " + conclusion.doubt};
  Lines lines = DescribeOptions(conclusion.verdict, conclusion.options,
                                DescribeBaseline(conclusion), assessment.objective);
  if (const auto& part = assessment.projections.gpu_part) {
    lines.push_back(OptionRow(ExecutionPath::kShared, Format("{:.21}", part->gres), part->estimate,
                              assessment.objective));
  }
  return lines;
}

std::string DescribeWhatToDo(const assess::Assessment& assessment) {
  const assess::Conclusion& conclusion = assessment.conclusion;
  const bool saves = !conclusion.findings.empty() && conclusion.findings[0].saving_seconds > 0;
  const bool placed = conclusion.placement != assess::Placement::kUnchanged;
  std::string text;
  if (conclusion.verdict == model::Verdict::kCpu && !placed) {
    text = Format("To do: if the program can do without a GPU, run it on {}.{}",
                  FormatCores(conclusion.options.cpu.value_or(Estimate{}).cores),
                  saves ? " If not, change it as below." : "");
  } else if (conclusion.verdict == model::Verdict::kBatch && !placed && saves) {
    text = "To do: change the program as below, so that the GPU works more and waits less.";
  } else if (conclusion.verdict == model::Verdict::kGpu) {
    text = "Leave it on a GPU: no other option is sure to pay." + DescribeOneOffTime(assessment);
  }
  if (assessment.projections.gpu_part && !text.empty() && !placed)
    text += " A part of a GPU would hold it: see --offload-paths=shared.";
  return text;
}

std::string DescribeBreakEven(const assess::Assessment& assessment) {
  const std::optional<model::BreakEven>& found = assessment.projections.break_even;
  if (!found) return "";
  const char* winner = found->gpu_wins_large ? "the GPU is" : "CPUs are";
  if (found->size) {
    return Format("Break-even size: about {} ({}); above it {} faster.",
                  FormatRoughly(*found->size), Name(found->basis), winner);
  }
  return Format("Break-even size: none in this range, {:g} to {:g} ({}); {} faster throughout.",
                found->least, found->most, Name(found->basis), winner);
}

std::string DescribeFinding(const model::Finding& finding) {
  return Format(
      "{}{}.{}", finding.evidence, finding.place.empty() ? "" : Format(" ({})", finding.place),
      finding.saving_seconds > 0 ? Format(" Saves {}.", FormatDuration(finding.saving_seconds))
                                 : "");
}

std::string DescribeCoverage(const assess::Assessment& assessment) {
  const Run& run = assessment.run;
  if (run.processes == 0) return "";
  if (run.imported) {
    return run.observed.dropped > 0
               ? Format("{} events could not be read.", FormatCount(run.observed.dropped))
               : "";
  }
  return Format("Traced {} of its CUDA time, which cost it about {}{}.", FormatShare(run.coverage),
                FormatDuration(assessment.split.overhead),
                run.observed.dropped > 0
                    ? Format("; {} records were lost", FormatCount(run.observed.dropped))
                    : "");
}

Lines Caveats(const assess::Assessment& assessment) {
  Lines lines = assessment.notes;
  if (!assessment.borrowed_profile.empty()) {
    lines.insert(lines.begin() + (assessment.run.replayed ? 1 : 0), assessment.borrowed_profile);
  }
  return lines;
}

std::string Join(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(Printable(line)).push_back('\n');
  return text;
}

}  // namespace sadvise::report
