#include "advisor/report/sentences.h"

#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::array kVerdicts{"unknown", "stay on the GPU", "batch on the device", "run on CPUs"};
constexpr std::array kPatternWords{"",
                                   ", in a ring",
                                   ", each to its neighbours (a stencil)",
                                   ", all to all",
                                   ", between a master and workers",
                                   ", in no regular pattern"};

std::string GpuName(const Run& run) {
  std::string name = run.resources.gpus == 1 ? "GPU" : "GPUs";
  if (!run.usage.gpus.empty()) name = run.usage.gpus.front().name;
  if (run.device) name = run.device->name;
  constexpr std::string_view kMaker = "NVIDIA ";
  return name.starts_with(kMaker) ? name.substr(kMaker.size()) : name;
}

std::string DescribePrice(const Estimate& option, model::Objective objective) {
  return FormatPrice(objective == model::Objective::kEnergy ? option.joules / 3600 : option.cost);
}

std::string DescribeAction(const assess::Assessment& assessment) {
  std::string to_cpus =
      Format("To do: if the program can do without a GPU, run it on {}.",
             FormatCores(assessment.conclusion.options.cpu.value_or(Estimate{}).cores));
  switch (assessment.advice.action) {
    case assess::Action::kStayOnGpu:
      return "Leave it on a GPU: no other option is sure to pay.";
    case assess::Action::kFixProgram:
      return "To do: change the program as below, so that the GPU works more and waits less.";
    case assess::Action::kRunOnCpus:
      return to_cpus;
    case assess::Action::kRunOnCpusOrFixProgram:
      return to_cpus + " If not, change it as below.";
    case assess::Action::kNone:
      break;
  }
  return "";
}

}  // namespace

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

VerdictTable OptionsTable(model::Verdict verdict, const model::Options& options,
                          const std::string& on_gpu, model::Objective objective) {
  VerdictTable table{
      .verdict = DescribeChoice(verdict),
      .price_unit = objective == model::Objective::kEnergy ? "watt-hours" : "billing-hours"};
  const auto add = [&](const char* name, const std::string& description,
                       const std::optional<Estimate>& option) {
    if (option)
      table.options.push_back({name, description, *option, DescribePrice(*option, objective)});
  };
  add("gpu", on_gpu, options.gpu);
  add("batch", "with the code fixed", options.batch);
  add("cpu", FormatCores(options.cpu.value_or(Estimate{}).cores), options.cpu);
  return table;
}

VerdictTable VerdictTableOf(const assess::Assessment& assessment) {
  const assess::Conclusion& conclusion = assessment.conclusion;
  if (conclusion.verdict == model::Verdict::kUnknown)
    return {.verdict = DescribeChoice(conclusion.verdict), .doubt = conclusion.doubt};
  const std::string on_gpu = conclusion.record.way == ExecutionPath::kGpu
                                 ? "as it ran"
                                 : Format("job {}", conclusion.evidence_job);
  VerdictTable table =
      OptionsTable(conclusion.verdict, conclusion.options, on_gpu, assessment.objective);
  if (const auto& part = assessment.projections.gpu_part) {
    table.options.push_back({"shared", part->gres, part->estimate,
                             DescribePrice(part->estimate, assessment.objective)});
  }
  return table;
}

std::string DescribeWhatToDo(const assess::Assessment& assessment) {
  const assess::Advice& advice = assessment.advice;
  std::string text = DescribeAction(assessment);
  if (advice.one_off_seconds > 0) {
    text += Format(" {} went on one-off work, such as starting up or reading input.",
                   FormatDuration(advice.one_off_seconds));
  }
  if (advice.try_gpu_part) text += " A part of a GPU would hold it: see --offload-paths=shared.";
  return text;
}

std::string DescribeCommunication(const model::Communication& communication) {
  std::string sent;
  if (communication.bytes > 0) {
    sent = Format("{} ranks on {} node{} sent {}{}. ", FormatCount(communication.matrix.ranks),
                  communication.nodes, communication.nodes == 1 ? "" : "s",
                  FormatBytes(communication.bytes),
                  kPatternWords.at(static_cast<std::size_t>(communication.pattern)));
  }
  return Format("{}Waiting for other ranks took {} of the run ({}).", sent,
                FormatShare(communication.share), Name(communication.waiting.basis));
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
  return Format(
      "Profiling covered {} of the time spent using CUDA, and added about {} to the run{}.",
      FormatShare(run.coverage), FormatDuration(assessment.split.overhead),
      run.observed.dropped > 0 ? Format("; {} records were lost", FormatCount(run.observed.dropped))
                               : "");
}

}  // namespace sadvise::report
