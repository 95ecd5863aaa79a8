// The commands of a site that runs sadvise under Slurm.
#include "advisor/cli/site_commands.h"

#include "advisor/cli/commands.h"
#include "advisor/service/service.h"

namespace sadvise::cli {
namespace {

struct Arguments {
  std::string subject;
  std::vector<std::string> words;
  std::uint32_t days = 30;
  std::uint32_t job = 0;
  bool all = false;
  OutputFormat format = OutputFormat::kText;
};

Action WithSite(const std::function<Result<>(const SiteConfig&)>& action) {
  return [=] { return LoadSiteConfig(SiteConfigPath()).and_then(action); };
}

}  // namespace

void AddSiteCommands(Command& root) {
  const auto given = std::make_shared<Arguments>();
  const OptionForm file{"FILE", "", "The site's policy, if none is given"};
  Command policy = root.AddGroup("policy", "Work with a site policy");
  policy
      .Add("check", "Validate a policy", [=] { return CheckPolicy(given->subject, given->format); })
      .Option(file, given->subject)
      .FormatOption(given->format);
  policy
      .Add("explain", "Show a job's key, rule and decision, without submitting it",
           [=] { return ExplainJob(given->words, given->format); })
      .Option(
          {.names = "ARGUMENT", .help = "After --: those of sbatch", .required = true, .most = -1},
          given->words)
      .FormatOption(given->format);
  policy
      .Add("replay", "Show what a policy would have done to past jobs",
           WithSite([=](const SiteConfig& site) {
             return ReplayPolicy(site, given->subject, given->days, given->format);
           }))
      .Option(file, given->subject)
      .Option({"--days", "N", "How far to look back; 30 by default"}, given->days)
      .FormatOption(given->format);

  OptionForm job{"JOBID|KEY", "", "Any run of the job, or the start of its key"};
  root.Add("history", "List your jobs, their runs, what was applied and why",
           WithSite([=](auto& site) { return ShowHistory(site, given->subject, given->format); }))
      .Option(job, given->subject)
      .FormatOption(given->format);
  root.Add("forget", "Delete what is remembered of a job, so that it starts afresh",
           WithSite([=](auto& site) { return ForgetJob(site, given->subject, given->format); }))
      .Option(job, given->subject)
      .Flag("--all", "Every job of yours", given->all)
      .FormatOption(given->format)
      .Check([=]() -> Result<> {
        if (given->all == given->subject.empty()) return {};
        return Fail("name one job, or give --all");
      });
  root.Add("confirm", "Say that a changed run did all its work, so that the change may stay",
           WithSite([=](auto& site) { return ConfirmChange(site, given->job, given->format); }))
      .Option({.names = "JOBID", .help = "The run that the report names", .required = true},
              given->job)
      .FormatOption(given->format);
  root.Add("prune", "Pack your older profiles and records, and delete the expired",
           WithSite([=](auto& site) { return PruneSpool(site, given->all, given->format); }))
      .Flag("--all", "For root: every user's, each as that user", given->all)
      .FormatOption(given->format);
  AddDoctorCommand(root);
  root.Add("serve", "Answer the job_submit plugin, beside slurmctld", WithSite(service::Serve));
}

}  // namespace sadvise::cli
