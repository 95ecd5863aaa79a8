#include "advisor/assess/assessment.h"

#include <algorithm>
#include <cmath>

#include "advisor/assess/comparison.h"
#include "advisor/assess/network_use.h"
#include "advisor/model/finding_rules.h"
#include "advisor/policy/hardware.h"
#include "common/base/quantities.h"

namespace sadvise::assess {
namespace {

std::vector<std::string> NotesOn(const Run& run) {
  std::vector<std::string> notes;
  if (run.replayed)
    notes.emplace_back("The GPU's part is replayed from a recording; no GPU ran it.");
  if (run.running) {
    notes.emplace_back("It had not ended when these figures were taken.");
  } else if (run.usage.told_to_stop) {
    notes.emplace_back(
        "It was cancelled or ran out of time; the figures go only as far as it got.");
  } else if (run.exit_code != 0) {
    notes.push_back(
        Format("It ended with exit code {}; the figures go only as far as it got.", run.exit_code));
  }
  notes.insert(notes.end(), run.notes.begin(), run.notes.end());
  return notes;
}

// Where the table of options seems to speak against the verdict.
std::string WhyNotCpus(const Conclusion& conclusion, model::Criteria criteria) {
  const model::Options& options = conclusion.options;
  if (!options.gpu || !options.cpu || options.gpu->basis != Basis::kMeasured ||
      conclusion.verdict == model::Verdict::kUnknown)
    return "";
  const double limit =
      std::exchange(criteria.max_slowdown, std::numeric_limits<double>::infinity());
  if (conclusion.verdict == model::Verdict::kCpu ||
      model::Judge(options, criteria) != model::Verdict::kCpu)
    return "";
  return Format("CPUs are ruled out: they might take {}, over {} times as long (max_slowdown).",
                FormatDuration(options.cpu->high), limit);
}

// After a fix: against the last run as submitted, if that had something to fix.
std::string DescribeGain(const Conclusion& conclusion, const record::Ticket& ticket) {
  constexpr double kLeastSpeedup = 1.25;
  const record::Evidence earlier(ticket.earlier);
  const record::RunRecord* before = earlier.Baseline();
  const record::RunRecord& now = conclusion.record;
  if (before == nullptr || now.Applied() != record::Change::kNone ||
      now.outcome != record::Outcome::kCompleted || now.ending.array_job != 0 ||
      now.submission.second_start || now.measured.seconds <= 0 ||
      before->measured.seconds < kLeastSpeedup * now.measured.seconds)
    return "";
  std::string gone;
  for (const model::Finding& finding : FindingsOnlyIn(before->findings, conclusion.findings)) {
    const model::FindingRule* rule = finding.kind.Rule();
    if (rule != nullptr && finding.saving_seconds > 0)
      gone += Format("{}{}", gone.empty() ? "" : "; ", rule->short_name);
  }
  if (gone.empty()) return "";
  const std::string gain = Format("This run was {:.1f} times as fast as job {}, which took {}.",
                                  before->measured.seconds / now.measured.seconds, before->job,
                                  FormatDuration(before->measured.seconds));
  return conclusion.verdict == model::Verdict::kUnknown
             ? gain
             : Format("{} No longer found: {}.", gain, gone);
}

// Beside that of the last run as submitted.
std::string DescribeOwnRate(const record::RunRecord& run, const record::Ticket& ticket) {
  const record::OwnRate& rate = run.ending.rate;
  if (rate.value <= 0) return "";
  const auto figure = [](double value) {
    return value < 1000 ? Format("{:.3g}", value) : FormatCount(std::llround(value));
  };
  const record::Evidence earlier(ticket.earlier);
  const record::RunRecord* before = earlier.Baseline();
  const bool compares = before != nullptr && before->ending.rate.unit == rate.unit;
  return Format(
      "By {} it ran at {} {}{}.", rate.log.empty() ? "its own account" : rate.log,
      figure(rate.value), rate.unit,
      compares ? Format(", against {} in job {}", figure(before->ending.rate.value), before->job)
               : "");
}

std::string DescribePricing(const Run& run, const std::optional<record::Ticket>& ticket,
                            model::Objective objective) {
  if (objective == model::Objective::kEnergy) return model::DescribeEnergyBasis(run);
  return ticket && ticket->cpu.billing ? "Billing-hours follow the partitions' billing weights."
                                       : model::DescribeDefaultBilling();
}

void AddSiteWords(const policy::Policy& policy, Assessment& assessment) {
  const Conclusion& conclusion = assessment.conclusion;
  const auto add = [&](const std::string& text, const std::string& link) {
    const std::string note(Trim(Format("{} {}", text, link)));
    if (!note.empty()) assessment.notes.push_back(note);
  };
  const policy::Application* application =
      policy.ApplicationNamed(conclusion.record.submission.application);
  if (application != nullptr && conclusion.verdict == model::Verdict::kBatch) {
    add(application->advice, application->link);
  }
  const auto words = policy.report.verdicts.find(conclusion.verdict);
  if (words != policy.report.verdicts.end() && !assessment.on_gpu) add(words->second, "");
  add(policy.report.text, policy.report.link);
}

// After the findings that save time, and before those that only name a loss.
void AddNetwork(const Run& run, const std::vector<fabric::NetworkOption>& options,
                Assessment& assessment) {
  if (assessment.communication)
    assessment.network_gains = model::GainsOfNetworkOptions(*assessment.communication, options);
  if (auto& shares = assessment.projections.efficiency; shares && assessment.communication) {
    const double waiting =
        std::min(shares->host, assessment.communication->host_waiting_seconds / run.WallSeconds());
    shares->host -= waiting;
    shares->network += waiting;
  }
  const model::FindingContext context{
      .run = run,
      .trace = run.critical,
      .gpu = assessment.projections.gpu,
      .framework = assessment.framework,
      .communication = assessment.communication ? &*assessment.communication : nullptr,
      .network_gains = assessment.network_gains};
  const std::vector<model::Finding> found =
      model::FindAll(context, assessment.split, {model::Signal::kRanks});
  // Those of an earlier run, whose record has no words for them, give way to this run's.
  std::vector<model::Finding>& findings = assessment.conclusion.findings;
  std::erase_if(findings, model::IsAboutRanks);
  const auto losses = std::ranges::find(findings, 0.0, &model::Finding::saving_seconds);
  findings.insert(losses, found.begin(), found.end());
  // For the fleet. An untraced run may have the same from the run before.
  std::vector<model::Finding>& recorded = assessment.conclusion.record.findings;
  for (const model::Finding& finding : found) {
    if (std::ranges::count(recorded, finding.kind, &model::Finding::kind) == 0)
      recorded.push_back({finding.kind});
  }
}

}  // namespace

Assessment Assess(Run run, const policy::Policy& policy, const std::optional<Machine>& machine,
                  const Questions& questions) {
  Assessment assessment{.objective = policy.criteria.objective, .notes = NotesOn(run)};
  assessment.framework = model::FrameworkOf(run);
  std::optional<record::Ticket> ticket;
  std::string partition = run.job ? run.job->partition : "";
  if (run.job && !run.job->ticket.empty()) {
    if (const auto parsed = record::ParseTicket(run.job->ticket, kTicketVariable)) {
      ticket = *parsed;
      partition = parsed->partition;
    } else {
      assessment.notes.push_back(parsed.error().message);
    }
  }
  policy::Policy routed{.machines = policy.machines, .routes = policy.routes};
  if (ticket && ticket->cpu_cores > 0) {  // the route for its account and QOS
    routed.routes = {{partition, ticket->cpu_partition, ticket->cpu_cores}};
  }
  const policy::HardwareChoice choice = policy::ChooseHardware(run, partition, routed, machine);
  model::Analysis analysis = model::Analyse(run, choice.hardware);
  if (ticket && ticket->submission.size && analysis.cpu) {
    analysis.cpu =
        model::NarrowBySizes(*analysis.cpu, *ticket->submission.size, PointsOf(ticket->sizes));
  }
  assessment.split = analysis.split;
  assessment.host_causes = model::HostCausesOf(run, analysis.host_seconds);
  assessment.stack_waits = model::WaitsUnderStacks(run, analysis.host_seconds);
  assessment.communication = model::CommunicationOf(run);
  assessment.conclusion = Conclude(
      run, analysis, ticket, policy,
      ticket ? NetworkUseOf(assessment.communication, run.WallSeconds(), policy.interconnect)
             : std::nullopt);
  if (const auto& gpu = assessment.conclusion.options.gpu; gpu && gpu->basis != Basis::kMeasured)
    assessment.on_gpu = analysis.on_gpu;
  assessment.projections =
      Project({run, choice.hardware, assessment.conclusion.options, policy.criteria},
              analysis.split, assessment.conclusion, questions);
  AddNetwork(run,
             questions.network_options.empty() ? policy.interconnect.fabric->offers
                                               : questions.network_options,
             assessment);
  if (ticket) {
    assessment.projections.gpu_part = FindGpuPart(run, assessment.conclusion, *ticket, policy);
    assessment.projections.runs = ticket->earlier;
  }
  assessment.projections.runs.push_back(assessment.conclusion.record);
  std::ranges::stable_sort(assessment.projections.runs, {}, &record::RunRecord::end_unix_seconds);
  if (assessment.projections.what_ifs.size() < questions.links.size() + questions.machines.size()) {
    assessment.notes.emplace_back("A what-if needs a run on the GPU, as submitted and traced.");
  }
  if (!assessment.projections.what_ifs.empty() && run.work.unified.h2d.bytes > 0) {
    assessment.notes.emplace_back(
        "The what-ifs leave the migrations of managed memory as they are.");
  }
  if (const std::string doubt = WhyNotCpus(assessment.conclusion, policy.criteria);
      !doubt.empty()) {
    assessment.notes.insert(assessment.notes.begin() + (run.replayed ? 1 : 0), doubt);
  }
  if (ticket) {
    for (const std::string& note : {DescribeOwnRate(assessment.conclusion.record, *ticket),
                                    DescribeGain(assessment.conclusion, *ticket)}) {
      if (!note.empty()) assessment.notes.insert(assessment.notes.begin(), note);
    }
  }
  if (assessment.conclusion.record.untraced_runs > 0) {
    assessment.notes.emplace_back(
        "Its verdict is settled, so this run was not traced: the predictions are an earlier run's. "
        "--offload-trace=sampled traces it.");
  }
  for (const auto& option : {assessment.conclusion.options.gpu, assessment.conclusion.options.batch,
                             assessment.conclusion.options.cpu}) {
    if (option && option->basis != Basis::kMeasured) assessment.borrowed_profile = choice.caveat;
  }
  if (assessment.conclusion.verdict != model::Verdict::kUnknown)
    assessment.pricing = DescribePricing(run, ticket, assessment.objective);
  AddSiteWords(policy, assessment);
  assessment.next_request = NextRequestOf(run, assessment.conclusion);
  assessment.run = std::move(run);
  assessment.advice = AdviceOn(assessment);
  return assessment;
}

std::vector<std::string> Assessment::Caveats() const {
  std::vector<std::string> caveats = notes;
  if (!borrowed_profile.empty())
    caveats.insert(caveats.begin() + (run.replayed ? 1 : 0), borrowed_profile);
  return caveats;
}

}  // namespace sadvise::assess
