#include "advisor/report/report.h"

#include <algorithm>

#include "advisor/decide/network.h"
#include "advisor/model/quantities.h"
#include "advisor/policy/hardware.h"

namespace sadvise {
namespace {

std::vector<std::string> NotesOn(const Run& run) {
  std::vector<std::string> notes;
  if (run.replayed)
    notes.emplace_back("The GPU's part is replayed from a recording; no GPU ran it.");
  if (run.usage.told_to_stop) {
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
std::string WhyNotCpus(const Conclusion& conclusion, Criteria criteria) {
  const Options& options = conclusion.options;
  if (!options.gpu || !options.cpu || conclusion.verdict == Verdict::kUnknown) return "";
  const double limit =
      std::exchange(criteria.max_slowdown, std::numeric_limits<double>::infinity());
  if (conclusion.verdict == Verdict::kCpu || Judge(options, criteria) != Verdict::kCpu) return "";
  return Format("CPUs are ruled out: they might take {}, over {} times as long (max_slowdown).",
                SayDuration(options.cpu->high), limit);
}

std::string SayPricing(const Run& run, const std::optional<Ticket>& ticket, Objective objective) {
  if (objective == Objective::kEnergy) return SayEnergyBasis(run);
  return ticket && ticket->cpu.billing ? "Billing-hours follow the partitions' billing weights."
                                       : SayDefaultBilling();
}

void AddSiteWords(const Policy& policy, Report& report) {
  const Conclusion& conclusion = report.conclusion;
  const auto add = [&](const std::string& text, const std::string& link) {
    const std::string note(Trim(Format("{} {}", text, link)));
    if (!note.empty()) report.notes.push_back(note);
  };
  const Application* application =
      policy.ApplicationNamed(conclusion.record.submission.application);
  if (application != nullptr && conclusion.verdict == Verdict::kBatch) {
    add(application->advice, application->link);
  }
  const auto words = policy.report.verdicts.find(conclusion.verdict);
  if (words != policy.report.verdicts.end()) add(words->second, "");
  add(policy.report.text, policy.report.link);
}

// After the findings that save time, and before those that only name a loss.
void AddNetwork(const Run& run, const std::vector<NetworkOffer>& offers, Report& report) {
  if (report.communication) report.offer_gains = GainsOfOffers(*report.communication, offers);
  if (auto& shares = report.prospects.efficiency; shares && report.communication) {
    const double waiting =
        std::min(shares->host, report.communication->host_waiting_seconds / run.WallSeconds());
    shares->host -= waiting;
    shares->network += waiting;
  }
  const std::vector<Finding> found =
      NetworkFindings(run, report.communication, report.offer_gains, report.prospects.gpu);
  // Those of an earlier run, whose record has no words for them, give way to this run's.
  std::vector<Finding>& findings = report.conclusion.findings;
  std::erase_if(findings, IsNetworkFinding);
  const auto losses = std::ranges::find(findings, 0.0, &Finding::saving_seconds);
  findings.insert(losses, found.begin(), found.end());
  // For the fleet. An untraced run may have the same from the run before.
  std::vector<Finding>& recorded = report.conclusion.record.findings;
  for (const Finding& finding : found) {
    if (std::ranges::count(recorded, finding.kind, &Finding::kind) == 0)
      recorded.push_back({finding.kind});
  }
}

// Earlier releases named the C library's start, or Python's interpreter, for want of better.
void ForgetUselessPlaces(Trace& trace) {
  const auto forget = [](CallSite& site) {
    if (site.place.starts_with("__libc_start") || site.place.starts_with("PyObject_"))
      site.place.clear();
  };
  for (RepeatGroup& group : trace.repeats) forget(group.site);
  for (SiteGroup& group : trace.sites) forget(group.site);
}

}  // namespace

Report MakeReport(Run run, const Policy& policy, const std::optional<Machine>& machine,
                  const Questions& questions) {
  Report report{.objective = policy.criteria.objective, .notes = NotesOn(run)};
  ForgetUselessPlaces(run.work);
  ForgetUselessPlaces(run.critical);
  std::optional<Ticket> ticket;
  std::string partition = run.job ? run.job->partition : "";
  if (run.job && !run.job->ticket.empty()) {
    if (const auto parsed = ParseTicket(run.job->ticket, kTicketVariable)) {
      ticket = *parsed;
      partition = parsed->partition;
    } else {
      report.notes.push_back(parsed.error().message);
    }
  }
  Policy routed{.machines = policy.machines, .routes = policy.routes};
  if (ticket && ticket->cpu_cores > 0) {  // the route for its account and QOS
    routed.routes = {{partition, ticket->cpu_partition, ticket->cpu_cores}};
  }
  const HardwareChoice choice = ChooseHardware(run, partition, routed, machine);
  Analysis analysis = Analyse(run, choice.hardware);
  if (ticket && ticket->submission.size && analysis.cpu) {
    analysis.cpu = NarrowBySizes(*analysis.cpu, *ticket->submission.size, PointsOf(ticket->sizes));
  }
  report.split = analysis.split;
  report.communication = CommunicationOf(run);
  report.conclusion =
      Conclude(run, analysis, ticket, policy,
               ticket ? SurveyNetwork(report.communication, run.WallSeconds(), policy.interconnect)
                      : std::nullopt);
  report.prospects = LookAhead({run, choice.hardware, report.conclusion.options, policy.criteria},
                               analysis.split, report.conclusion, questions);
  AddNetwork(run, questions.offers.empty() ? policy.interconnect.fabric->offers : questions.offers,
             report);
  if (ticket) {
    report.prospects.gpu_part = FindGpuPart(run, report.conclusion, *ticket, policy);
    report.prospects.runs = ticket->earlier;
  }
  report.prospects.runs.push_back(report.conclusion.record);
  std::ranges::stable_sort(report.prospects.runs, {}, &RunRecord::end_unix_seconds);
  if (report.prospects.what_ifs.size() < questions.links.size() + questions.machines.size()) {
    report.notes.emplace_back("A what-if needs a run on the GPU, as submitted and traced.");
  }
  if (!report.prospects.what_ifs.empty() && run.work.unified.h2d.bytes > 0) {
    report.notes.emplace_back("The what-ifs leave the migrations of managed memory as they are.");
  }
  if (const std::string doubt = WhyNotCpus(report.conclusion, policy.criteria); !doubt.empty()) {
    report.notes.insert(report.notes.begin() + (run.replayed ? 1 : 0), doubt);
  }
  if (report.conclusion.record.untraced_runs > 0) {
    report.notes.emplace_back(
        "Its verdict is settled, so this run was not traced: the predictions are an earlier run's. "
        "--offload-trace=sampled traces it.");
  }
  for (const auto& option : {report.conclusion.options.batch, report.conclusion.options.cpu}) {
    if (option && option->basis != Basis::kMeasured) report.borrowed_profile = choice.caveat;
  }
  if (report.conclusion.verdict != Verdict::kUnknown)
    report.pricing = SayPricing(run, ticket, report.objective);
  AddSiteWords(policy, report);
  report.run = std::move(run);
  return report;
}

}  // namespace sadvise
