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
  if (!run.usage.gpus.empty() && !run.usage.gpus.front().name.empty())
    name = run.usage.gpus.front().name;
  if (run.device && !run.device->name.empty()) name = run.device->name;
  constexpr std::string_view kMaker = "NVIDIA ";
  return name.starts_with(kMaker) ? name.substr(kMaker.size()) : name;
}

std::string DescribePrice(const Estimate& option, model::Objective objective) {
  return FormatPrice(objective == model::Objective::kEnergy ? option.joules / 3600 : option.cost);
}

std::string DescribeAsides(const assess::Advice& advice) {
  std::string text;
  if (advice.one_off_seconds > 0) {
    text = Format(" {} went on one-off work, such as starting up or reading input.",
                  FormatDuration(advice.one_off_seconds));
  }
  if (advice.try_gpu_part) text += " A part of a GPU would hold it: see --offload-paths=shared.";
  return text;
}

// "took 9.0 s", or "would take about 9.0 s"
std::string Takes(const Estimate& option) {
  return Format("{} {}", option.basis == Basis::kMeasured ? "took" : "would take about",
                FormatDuration(option.seconds));
}

std::string DescribeCpuJob(const model::GpuEstimate& on_gpu, const assess::Assessment& assessment) {
  const double wall = assessment.run.WallSeconds();
  const std::string time =
      Format("{} ({} to {})", Takes(on_gpu.time), FormatDuration(on_gpu.time.low),
             FormatDuration(on_gpu.time.high));
  if (assessment.advice.action == assess::Action::kRunOnGpu)
    return Format("Run it on a GPU: it {}.", time);
  if (2 * on_gpu.waiting_seconds > wall) {
    return Format(
        "Keep it on CPUs: it waits for files or other programs {} of the time, and a GPU "
        "would not help.",
        FormatShare(on_gpu.waiting_seconds / wall));
  }
  if (on_gpu.small_call_seconds > std::max(on_gpu.parallel_seconds, wall / 4))
    return "Keep it on CPUs: it works in many small pieces, which take longer on a GPU.";
  if (on_gpu.parallel_seconds <= 0)
    return "Keep it on CPUs: sadvise found no library call or parallel loop that a GPU would speed "
           "up.";
  if (2 * on_gpu.parallel_seconds < wall) {
    return Format(
        "Keep it on CPUs: sadvise found work that a GPU would speed up in only {} of its time.",
        FormatShare(on_gpu.parallel_seconds / wall));
  }
  return Format("Keep it on CPUs: on a GPU it {}, too little gain to repay porting it.", time);
}

std::string DescribeAction(const assess::Assessment& assessment) {
  std::string to_cpus =
      Format("To do: if the program can do without a GPU, run it on {}.",
             FormatCores(assessment.conclusion.options.cpu.value_or(Estimate{}).cores));
  switch (assessment.advice.action) {
    case assess::Action::kStayOnGpu:
      return "Leave it on a GPU: no other option is sure to pay.";
    case assess::Action::kFixOnGpu:
      return "To do: keep it on a GPU, and make the changes below.";
    case assess::Action::kRunOnGpu:
      return "To do: move its work to a GPU, as below.";
    case assess::Action::kStayOnCpus:
      return DescribeVerdict(assessment);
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
  const std::string who = run.job ? Format("job {}", run.job->id) : "the command";
  const std::string time = FormatDuration(run.WallSeconds());
  if (run.running) {
    return Format("{} has held {} for {} so far.", who,
                  had.gpus > 0 ? Format("{} {}", had.gpus, GpuName(run)) : FormatCores(had.cores),
                  time);
  }
  if (had.gpus > 0 && run.job && !steps_only)
    return Format("{} held {} {} for {}.", who, had.gpus, GpuName(run), time);
  return Format("{} ran {}{} on {}.", who, steps_only ? "steps for " : "", time,
                had.gpus > 0 ? Format("{} {}", had.gpus, GpuName(run)) : FormatCores(had.cores));
}

std::string DescribeChoice(model::Verdict verdict) {
  return kVerdicts.at(static_cast<std::size_t>(verdict));
}

std::string DescribeVerdict(const assess::Assessment& assessment) {
  const assess::Conclusion& conclusion = assessment.conclusion;
  const auto& [gpu, batch, cpu] = conclusion.options;
  if (assessment.on_gpu) return DescribeCpuJob(*assessment.on_gpu, assessment);
  if (conclusion.verdict == model::Verdict::kUnknown || !gpu)
    return "No verdict. " + conclusion.doubt;
  const std::string on_cpus = cpu ? Format("{} {}", FormatCores(cpu->cores), Takes(*cpu)) : "";
  const std::string against =
      conclusion.evidence_job == 0
          ? ""
          : Format(", against {} in job {}", FormatDuration(gpu->seconds), conclusion.evidence_job);
  std::string text = Format("Keep it on a GPU{}{}.", cpu ? ": " : "", on_cpus);
  if (conclusion.verdict == model::Verdict::kBatch && batch) {
    text = Format("Batch on the device: with its copies and launches fixed, it {}{}.",
                  Takes(*batch), against);
  } else if (conclusion.verdict == model::Verdict::kCpu && cpu && gpu->cost > 0) {
    text = Format("Run it on CPUs{}: {}{}, at {} of the cost.",
                  cpu->basis == Basis::kMeasured ? "" : ", if the program can do without a GPU",
                  on_cpus, against, FormatShare(cpu->cost / gpu->cost));
  }
  return text + DescribeAsides(assessment.advice);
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
  add("batch", "with batching", options.batch);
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
  if (assessment.on_gpu) {
    table.verdict = conclusion.verdict == model::Verdict::kGpu ? "run on a GPU" : "stay on CPUs";
    table.options.front().description = "ported to 1 GPU";
  } else if (const auto& improved = conclusion.improved;
             improved && conclusion.options.gpu &&
             improved->seconds <
                 conclusion.options.batch.value_or(*conclusion.options.gpu).seconds &&
             improved->seconds < conclusion.options.gpu->seconds) {
    table.options.insert(
        table.options.end() - (conclusion.options.cpu ? 1 : 0),
        {"improved", "with every fix", *improved, DescribePrice(*improved, assessment.objective)});
  }
  if (const auto& part = assessment.projections.gpu_part) {
    table.options.push_back({"shared", part->gres, part->estimate,
                             DescribePrice(part->estimate, assessment.objective)});
  }
  return table;
}

std::string DescribeWhatToDo(const assess::Assessment& assessment) {
  return DescribeAction(assessment) + DescribeAsides(assessment.advice);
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
