// `sadvise history`, `forget`, `confirm` and `prune`. They need only the spool, so they work on a
// login node.
#include <pwd.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "advisor/cli/show.h"
#include "advisor/cli/site_commands.h"
#include "advisor/history/packed_folder.h"
#include "advisor/history/retention.h"
#include "advisor/job_end/node.h"
#include "advisor/record/record_json.h"
#include "common/base/child.h"
#include "common/base/json_document.h"
#include "common/base/quantities.h"

namespace sadvise::cli {
namespace {

using namespace std::chrono_literals;
using Runs = std::vector<std::pair<Path, record::RunRecord>>;

constexpr std::size_t kLeastKeyLetters = 6;
constexpr std::size_t kRunsListed = 8;  // of each job, unless one job is asked for

struct Pruned {
  std::size_t removed = 0;
};
SADVISE_JSON(Pruned, removed)

void WarnOfDamagedPacks(const SiteConfig& site) {
  const history::Spool spool(site.spool);
  for (const Path& folder : {spool.RecordFolder(getuid()), spool.UserFolder(getuid())}) {
    if (const auto sound = history::CheckPacks(folder, getuid()); !sound) Complain(sound.error());
  }
}

Result<std::map<std::string, Runs>> JobsByKey(const SiteConfig& site, const std::string& wanted) {
  if (std::error_code error; !std::filesystem::is_directory(site.spool, error)) {
    return Fail("{}: no spool here; check `spool` in sadvise.conf", site.spool.string());
  }
  WarnOfDamagedPacks(site);
  std::map<std::string, Runs> jobs;
  for (auto& run : history::Spool(site.spool).Records(getuid())) {
    jobs[run.second.identity.key].push_back(std::move(run));
  }
  if (wanted.empty()) return jobs;
  const auto is_named = [&](const auto& run) {
    const record::RunEnd& end = run.second.ending;
    return run.second.job == ParseNumber<std::uint32_t>(wanted) ||
           (end.array_job != 0 && (wanted == std::to_string(end.array_job) ||
                                   wanted == Format("{}_{}", end.array_job, end.array_task)));
  };
  std::erase_if(jobs, [&](const auto& job) {
    return !(wanted.size() >= kLeastKeyLetters && job.first.starts_with(Lowercase(wanted))) &&
           std::ranges::none_of(job.second, is_named);
  });
  if (jobs.size() == 1) return jobs;
  return Fail("'{}' names {} of your jobs; give a job id or a key that `sadvise history` lists",
              wanted, jobs.empty() ? "none" : "several");
}

// An array is one line, that of its worst task.
std::vector<std::string> LinesOf(const Runs& runs) {
  std::vector<std::pair<const record::RunRecord*, std::size_t>> worst;
  std::map<std::uint32_t, std::size_t> places;
  for (const auto& [file, run] : runs) {
    const std::uint32_t array = run.ending.array_job;
    if (array == 0 || places.emplace(array, worst.size()).second) worst.emplace_back(&run, 0);
    auto& [record, tasks] = array == 0 ? worst.back() : worst[places[array]];
    const auto rank = [](const record::RunRecord& one) {
      return std::pair(one.outcome == record::Outcome::kFailed, one.measured.seconds);
    };
    if (rank(run) > rank(*record)) record = &run;
    ++tasks;
  }
  std::vector<std::string> lines;
  lines.reserve(worst.size());
  for (const auto& [run, tasks] : worst) {
    const std::string doubt =
        run->ending.overran ? "it took far too long" : run->ending.check.reason;
    lines.push_back(Format("  {:<9} {}  {:<10} {:<9} {:<8} {}{}{}{}", run->job,
                           DescribeTime(run->end_unix_seconds), Name(run->Applied()),
                           Name(run->outcome), FormatDuration(run->measured.seconds),
                           tasks > 1 ? Format("worst of {} tasks; ", tasks) : "",
                           run->submission.reason, doubt.empty() ? "" : "; ", doubt));
  }
  return lines;
}

}  // namespace

Result<> ShowHistory(const SiteConfig& site, const std::string& job, OutputFormat format) {
  const auto jobs = JobsByKey(site, job);
  if (!jobs) return Pass(jobs);
  Json list = Json::array();
  std::string text = jobs->empty()
                         ? "No run of yours is on record.\n"
                         : "  job       ended             applied    outcome   time     why\n";
  for (const auto& [key, runs] : *jobs) {
    const std::string& name = runs.back().second.submission.name;
    list.push_back({{"key", key}, {"name", name}, {"runs", Json::array()}});
    for (const auto& [file, run] : runs) {
      if (format != OutputFormat::kJson) break;
      Json document = DocumentOf(run);
      document["applied"] = run.Applied();
      list.back()["runs"].push_back(std::move(document));
    }
    const std::vector<std::string> lines = LinesOf(runs);
    const std::size_t hidden = job.empty() ? lines.size() - std::min(lines.size(), kRunsListed) : 0;
    text += Printable(Format("{}  {}{}", key, name,
                             hidden > 0 ? Format("  ({} earlier runs not shown)", hidden) : "")) +
            "\n";
    for (std::size_t i = hidden; i < lines.size(); ++i) text += Printable(lines[i]) + "\n";
  }
  return Show(format, {{"jobs", list}}, text);
}

Result<> ForgetJob(const SiteConfig& site, const std::string& job, OutputFormat format) {
  const auto jobs = JobsByKey(site, job);
  if (!jobs) return Pass(jobs);
  std::vector<Path> files;
  for (const auto& [key, runs] : *jobs) {
    for (const auto& [file, run] : runs) files.push_back(file);
  }
  if (auto removed = history::Spool::Forget(files); !removed) return removed;
  const std::size_t forgotten = files.size();
  return Show(format, {{"forgotten", forgotten}}, Format("Runs forgotten: {}\n", forgotten));
}

Result<> ConfirmChange(const SiteConfig& site, std::uint32_t job, OutputFormat format) {
  const auto jobs = JobsByKey(site, std::to_string(job));
  if (!jobs) return Pass(jobs);
  const Runs& runs = jobs->begin()->second;
  const auto named = std::ranges::find_if(runs, [&](const auto& run) {
    const record::RunRecord& record = run.second;
    return (record.job == job || record.ending.array_job == job) &&
           (record.MayBeConfirmed() || record.ending.check.result == record::Proof::kConfirmed);
  });
  if (named == runs.end()) {
    return Fail(
        "job {}: nothing to confirm; name a changed run whose work is in doubt, as its "
        "report does",
        job);
  }
  for (auto [file, run] : runs) {  // with the other tasks of its array
    if (run.token != named->second.token || !run.MayBeConfirmed()) continue;
    run.outcome = record::Outcome::kCompleted;
    run.ending.check = {record::Proof::kConfirmed};
    if (auto written = history::Spool::Amend(file, run); !written) return written;
  }
  const record::Change change = named->second.Applied();
  return Show(format, {{"confirmed", job}, {"change", change}},
              Format("Job {} counts as measured. If its {} path pays, --offload=auto keeps it.\n",
                     job, Name(change)));
}

// Where the spool squashes root, only its group may list it.
Result<std::vector<uid_t>> UsersOfSpool(const Path& spool) {
  struct stat status {};
  const gid_t own = setfsgid(stat(spool.c_str(), &status) == 0 ? status.st_gid : getegid());
  std::error_code error;
  const std::filesystem::directory_iterator listing(spool, error);
  std::vector<uid_t> users = history::Spool(spool).Users();
  setfsgid(own);
  if (error) return Fail("{}: {}; check `spool` in sadvise.conf", spool.string(), error.message());
  return users;
}

Result<> PruneSpool(const SiteConfig& site, bool all_users, OutputFormat format) {
  if (all_users && getuid() != 0) return Fail("--all needs root; without it, your own are pruned");
  std::size_t removed = all_users ? 0 : history::PruneFully(site);
  if (!all_users) WarnOfDamagedPacks(site);
  const auto users = all_users ? UsersOfSpool(site.spool) : std::vector<uid_t>{};
  if (!users) return Pass(users);
  Result<> outcome;
  for (const uid_t uid : *users) {
    // As that user, who controls these paths. It also works where the spool squashes root.
    const passwd* entry = getpwuid(uid);
    const auto output =
        Child::Start({job_end::ThisInstallation().Program("sadvise"), "prune", "--format=json"},
                     {"SADVISE_CONF=" + std::filesystem::absolute(SiteConfigPath()).string()},
                     Identity{uid, entry != nullptr ? entry->pw_gid : 65534, {}})
            .and_then([](Child child) { return std::move(child).Finish(10min); });
    if (!output) outcome = Fail("uid {}: {}; run it as that user", uid, output.error().message);
    const auto pruned = Decode<Pruned>(output.value_or(""), std::nullopt, "");
    if (pruned) removed += pruned->removed;
  }
  return Show(format, Pruned{removed}, Format("Profiles and records removed: {}\n", removed))
      .and_then([&] { return outcome; });
}

}  // namespace sadvise::cli
