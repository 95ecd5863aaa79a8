// `sadvise idle`, which a site runs from cron.
#include "advisor/cli/commands.h"
#include "advisor/cli/show.h"
#include "advisor/fleet/idle_jobs.h"
#include "advisor/policy/policy_file.h"
#include "common/base/quantities.h"

namespace sadvise::cli {
namespace {

struct IdleArguments {
  bool dry_run = false;
  OutputFormat format = OutputFormat::kText;
};

std::string DescribeOutcome(const fleet::IdleJob& idle, bool acted) {
  if (!idle.fault.empty()) return "failed: " + idle.fault;
  switch (idle.decision.action) {
    case fleet::IdleAction::kShadowed:
      return "its owner would be warned, but the stage is shadow";
    case fleet::IdleAction::kWarn:
      return acted ? "its owner is warned now" : "its owner would be warned";
    case fleet::IdleAction::kWarned:
      return "its owner was warned before";
    case fleet::IdleAction::kCancel:
      return acted ? "cancelled" : "it would be cancelled";
    default:
      return "exempt";
  }
}

Result<> IdleCommand(const IdleArguments& given) {
  const auto site = LoadSiteConfig(SiteConfigPath());
  if (!site) return Pass(site);
  const auto policy = policy::LoadPolicy(site->policy);
  if (!policy) return Pass(policy);
  if (!policy->idle_gpus) {
    return Fail(
        "the site's policy has no idle_gpus; add that, or list such jobs with `sadvise status "
        "--all "
        "--idle MINUTES`");
  }
  const bool act = !given.dry_run && !site->SwitchedOff();
  const auto jobs = fleet::HandleIdleJobs(*site, *policy, act);
  if (!jobs) return Pass(jobs);
  Json list = Json::array();
  std::string text;
  Result<> done;
  for (const fleet::IdleJob& idle : *jobs) {
    list.push_back({{"job", idle.job.id},
                    {"shown_id", idle.job.shown_id},
                    {"user", idle.job.user},
                    {"idle_seconds", idle.stretch.Seconds()},
                    {"action", idle.decision.action},
                    {"fault", idle.fault}});
    text += Printable(Format("{}  job {} of {}, idle for {}: {}", DescribeTime(std::time(nullptr)),
                             idle.job.shown_id, idle.job.user,
                             FormatDuration(idle.stretch.Seconds()), DescribeOutcome(idle, act))) +
            "\n";
    if (!idle.fault.empty()) done = Fail("job {}: {}", idle.job.shown_id, idle.fault);
  }
  return Show(given.format, {{"acted", act}, {"jobs", list}}, text).and_then([&] { return done; });
}

}  // namespace

void AddIdleCommand(Command& root) {
  const auto given = std::make_shared<IdleArguments>();
  root.Add("idle", "Warn of running jobs whose GPUs are idle, or cancel them, as the policy says",
           [=] { return IdleCommand(*given); })
      .Flag("--dry-run", "Show what would be done, and do nothing", given->dry_run)
      .FormatOption(given->format);
}

}  // namespace sadvise::cli
