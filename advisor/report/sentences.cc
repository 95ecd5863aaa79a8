#include "advisor/report/sentences.h"

#include "advisor/model/host_time.h"
#include "advisor/model/quantities.h"

namespace sadvise {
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

std::string OptionRow(Way way, const std::string& what, const Estimate& option,
                      Objective objective) {
  std::string basis(Name(option.basis));
  if (option.basis != Basis::kMeasured) {
    basis += Format(", {}-{}", SayDuration(option.low), SayDuration(option.high));
  }
  return Row(Format("  {:<7}{}", Name(way), what), SayDuration(option.seconds), basis,
             SayPriceOf(option, objective));
}

// Why a job that seldom uses its GPU may still have nothing to gain.
std::string SayOneOffTime(const Report& report) {
  const Run& run = report.run;
  if (report.conclusion.record.way != Way::kGpu || run.critical.pauses.empty()) return "";
  const double once = SplitHost(run.critical, report.split, report.prospects.gpu).once;
  if (once < run.WallSeconds() / 2) return "";
  return Format(" {} went on one-off work, such as starting up or reading input.",
                SayDuration(once));
}

}  // namespace

std::string_view SayPriceUnit(Objective objective) {
  return objective == Objective::kEnergy ? "watt-hours" : "billing-hours";
}

std::string SayPriceOf(const Estimate& option, Objective objective) {
  return SayPrice(objective == Objective::kEnergy ? option.joules / 3600 : option.cost);
}

std::string SayRun(const Run& run) {
  const Resources& had = run.resources;
  if (run.imported) {
    return Format("the trace spans {}{}.", SayDuration(run.WallSeconds()),
                  had.gpus > 0 && run.observed.kernels.count > 0
                      ? Format(" on {} {}", had.gpus, GpuName(run))
                      : "");
  }
  // Of srun's and salloc's jobs, only the steps are seen.
  const bool steps_only = run.job && run.job->step != kBatchStep;
  return Format("{} ran {}{} on {}.", run.job ? Format("job {}", run.job->id) : "the command",
                steps_only ? "steps for " : "", SayDuration(run.WallSeconds()),
                had.gpus > 0 ? Format("{} {}", had.gpus, GpuName(run)) : SayCores(had.cores));
}

std::string SayChoice(Verdict verdict) { return kVerdicts.at(static_cast<std::size_t>(verdict)); }

std::string SayBaseline(const Conclusion& conclusion) {
  return conclusion.record.way == Way::kGpu ? "as it ran"
                                            : Format("job {}", conclusion.evidence_job);
}

std::string SayEfficiency(const Report& report) {
  if (!report.prospects.efficiency) return "";
  const Efficiency& shares = *report.prospects.efficiency;
  return Format(
      "{} of the GPU's peak arithmetic was delivered. Lost: {}link {}, network {}, launches {}, "
      "host {}.",
      shares.delivered ? SayShare(*shares.delivered) : "At most " + SayShare(shares.kernels),
      shares.delivered ? Format("kernels below peak {}, ", SayShare(shares.kernels)) : "",
      SayShare(shares.link), SayShare(shares.network), SayShare(shares.launch),
      SayShare(shares.host));
}

std::string SayLinkSensitivity(const Report& report) {
  const std::optional<double>& sensitivity = report.prospects.link_sensitivity;
  if (!sensitivity || (*sensitivity < 0.01 && report.prospects.what_ifs.empty())) return "";
  return Format("A link 10 % slower would make the run {} longer (modelled).",
                SayShare(*sensitivity / 10));
}

Lines SayOptions(Verdict verdict, const Options& options, const std::string& on_gpu,
                 Objective objective) {
  Lines lines{Row(Format("Verdict: {}.", SayChoice(verdict)), "time", "", SayPriceUnit(objective))};
  const auto add = [&](Way way, const std::string& what) {
    const std::optional<Estimate>& option = OptionOf(options, way);
    if (option) lines.push_back(OptionRow(way, what, *option, objective));
  };
  add(Way::kGpu, on_gpu);
  add(Way::kBatch, "with the remedies");
  add(Way::kCpu, SayCores(options.cpu.value_or(Estimate{}).cores));
  return lines;
}

Lines SayVerdict(const Report& report) {
  const Conclusion& conclusion = report.conclusion;
  if (conclusion.verdict == Verdict::kUnknown) return {"  Verdict: unknown. " + conclusion.doubt};
  Lines lines =
      SayOptions(conclusion.verdict, conclusion.options, SayBaseline(conclusion), report.objective);
  if (const auto& part = report.prospects.gpu_part) {
    lines.push_back(
        OptionRow(Way::kShared, Format("{:.21}", part->gres), part->estimate, report.objective));
  }
  return lines;
}

std::string SayWhatToDo(const Report& report) {
  const Conclusion& conclusion = report.conclusion;
  const bool saves = !conclusion.findings.empty() && conclusion.findings[0].saving_seconds > 0;
  const bool placed = conclusion.placement != Placement::kUnchanged;
  std::string text;
  if (conclusion.verdict == Verdict::kCpu && !placed) {
    text = Format("To do: if the program can do without a GPU, run it on {}.{}",
                  SayCores(conclusion.options.cpu.value_or(Estimate{}).cores),
                  saves ? " If not, change it as below." : "");
  } else if (conclusion.verdict == Verdict::kBatch && !placed && saves) {
    text = "To do: change the program as below, so that the GPU works more and waits less.";
  } else if (conclusion.verdict == Verdict::kGpu) {
    text = "Leave it on a GPU: no other option is sure to pay." + SayOneOffTime(report);
  }
  if (report.prospects.gpu_part && !text.empty() && !placed)
    text += " A part of a GPU would hold it: see --offload-paths=shared.";
  return text;
}

std::string SayBreakEven(const Report& report) {
  const std::optional<BreakEven>& found = report.prospects.break_even;
  if (!found) return "";
  const char* winner = found->gpu_wins_large ? "the GPU is" : "CPUs are";
  if (found->size) {
    return Format("Break-even size: about {} ({}); above it {} faster.", SayRoughly(*found->size),
                  Name(found->basis), winner);
  }
  return Format("Break-even size: none in this range, {:g} to {:g} ({}); {} faster throughout.",
                found->least, found->most, Name(found->basis), winner);
}

std::string SayFinding(const Finding& finding) {
  return Format(
      "{}{}.{}", finding.evidence, finding.place.empty() ? "" : Format(" ({})", finding.place),
      finding.saving_seconds > 0 ? Format(" Saves {}.", SayDuration(finding.saving_seconds)) : "");
}

std::string SayCoverage(const Report& report) {
  const Run& run = report.run;
  if (run.processes == 0) return "";
  if (run.imported) {
    return run.observed.dropped > 0
               ? Format("{} events could not be read.", SayCount(run.observed.dropped))
               : "";
  }
  return Format("Traced {} of its CUDA time, which cost it about {}{}.", SayShare(run.coverage),
                SayDuration(report.split.overhead),
                run.observed.dropped > 0
                    ? Format("; {} records were lost", SayCount(run.observed.dropped))
                    : "");
}

Lines Caveats(const Report& report) {
  Lines lines = report.notes;
  if (!report.borrowed_profile.empty()) {
    lines.insert(lines.begin() + (report.run.replayed ? 1 : 0), report.borrowed_profile);
  }
  return lines;
}

std::string Join(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(Printable(line)).push_back('\n');
  return text;
}

}  // namespace sadvise
