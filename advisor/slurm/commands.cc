#include "advisor/slurm/commands.h"

#include <grp.h>
#include <pwd.h>

#include <ctime>
#include <random>

#include "advisor/slurm/slurm_text.h"
#include "common/base/child.h"
#include "common/base/quantities.h"

namespace sadvise::slurm {
namespace {

Result<std::vector<std::string>> RunEach(const std::vector<std::vector<std::string>>& commands) {
  std::vector<std::string> outputs;
  for (const std::vector<std::string>& command : commands) {
    auto output = RunSlurm(command);
    if (!output) return Pass(output);
    outputs.push_back(std::move(*output));
  }
  return outputs;
}

// Under priority/basic Slurm bills by PriorityFlags too, but scontrol leaves them out.
std::string WithPriorityFlags(const std::string& config) {
  const SlurmFields shown(config, "\n");
  if (shown.Text("PriorityType") != "priority/basic") return config;
  const std::string file =
      Lowercase(ReadFile(shown.String("SLURM_CONF"), std::size_t{16} << 20).value_or(""));
  std::string flags;
  for (const std::string_view line : Split(file, "\n")) {
    const SlurmFields setting(line.substr(0, line.find('#')), "\n");
    if (setting.values().contains("priorityflags")) flags = setting.Text("priorityflags");
  }
  return Format("{}\nPriorityFlags = {}\n", config, flags);
}

}  // namespace

Result<std::string> RunSlurm(const std::vector<std::string>& command,
                             std::chrono::milliseconds patience) {
  std::vector<std::string> environment = CurrentEnvironment();
  std::erase_if(environment, [](const std::string& entry) {
    return entry.starts_with("SQUEUE_") || entry.starts_with("SCANCEL_") ||
           entry.starts_with("SACCT_") || entry.starts_with("TZ=") ||
           entry.starts_with("SLURM_TIME_FORMAT=");
  });
  environment.insert(environment.end(), {"SLURM_TIME_FORMAT=%s", "TZ=UTC"});
  return Child::Start(command, environment).and_then([&](Child child) {
    return std::move(child).Finish(patience);
  });
}

Result<Cluster> AskForCluster() {
  return RunEach({{"scontrol", "show", "config"},
                  {"scontrol", "-ao", "show", "partition"},
                  {"scontrol", "-ao", "show", "node"}})
      .map([](const auto& text) {
        // Without a topology plugin, some versions fail here.
        return ParseCluster(WithPriorityFlags(text[0]), text[1], text[2],
                            RunSlurm({"scontrol", "show", "topology"}).value_or(""));
      });
}

Result<std::shared_ptr<const Accounts>> AskForAccounts(const Cluster& cluster) {
  if (!cluster.keeps_accounts) return nullptr;
  const auto show = [&](const std::string& what, std::string_view columns) {
    std::vector<std::string> command{"sacctmgr", "--noheader", "--parsable2",
                                     "show",     what,         Format("format={}", columns)};
    if (what == "user") command.emplace_back("withassoc");  // the default is for each cluster
    if (what != "qos") command.push_back("cluster=" + cluster.name);
    return command;
  };
  return RunEach({show("user", kUserColumns), show("association", kAssociationColumns),
                  show("qos", kQosColumns)})
      .map([](const auto& text) {
        return std::make_shared<const Accounts>(ParseAccounts(text[0], text[1], text[2]));
      });
}

Result<std::vector<QueuedJob>> AskForQueue() {
  return RunSlurm({"squeue", "--all", "--noheader", Format("--format={}", kQueueFormat)})
      .map(ParseQueue);
}

Result<std::vector<RunningJob>> AskForRunningJobs(std::optional<std::uint32_t> uid) {
  std::random_device random;
  const std::string mark = Format("|{:08x}{:08x}|", random(), random());
  std::vector<std::string> command{"squeue",     "--all",
                                   "--noheader", "--states=RUNNING",
                                   "--sort=i",   "--format=" + RunningFormat(mark)};
  if (uid) command.push_back(Format("--user={}", *uid));
  return RunSlurm(command).map(
      [&](const std::string& text) { return ParseRunningJobs(text, mark); });
}

Result<std::vector<AccountedJob>> AskForEndedJobs(std::int64_t since, std::int64_t until,
                                                  std::optional<std::uint32_t> uid,
                                                  std::chrono::milliseconds patience) {
  constexpr const char* kTime = "%FT%T";
  // sacct takes a time in the future for a mistake.
  const std::int64_t end = std::min<std::int64_t>(until + 1, std::time(nullptr));
  return RunSlurm({"sacct", "--noheader", "--parsable2", "--duplicates", "--local",
                   uid ? Format("--user={}", *uid) : "--allusers",
                   "--starttime=" + FormatUtc(std::min(since, end), kTime),
                   "--endtime=" + FormatUtc(end, kTime), Format("--format={}", kAccountingColumns)},
                  patience)
      .map([&](const std::string& text) {
        std::vector<AccountedJob> jobs = ParseAccountedJobs(text);
        std::erase_if(jobs, [&](const AccountedJob& job) {
          return job.end_unix_seconds <= since || job.end_unix_seconds > until;
        });
        return jobs;
      });
}

UserInfo LookUp(std::uint32_t uid) {
  // A group's entry lists its members. Kept, since clearing it takes longer than most look-ups.
  thread_local std::vector<char> buffer(std::size_t{1} << 20);
  passwd user{};
  passwd* found = nullptr;
  getpwuid_r(uid, &user, buffer.data(), buffer.size(), &found);
  if (found == nullptr) return {};
  UserInfo user_info{user.pw_name};
  std::vector<gid_t> ids(65'536);
  int count = static_cast<int>(ids.size());
  if (getgrouplist(user_info.name.c_str(), user.pw_gid, ids.data(), &count) < 0) return {};
  ids.resize(count);
  for (const gid_t id : ids) {
    group entry{};
    group* known = nullptr;
    // With a group missing, a rule that exempts it would be passed over.
    if (getgrgid_r(id, &entry, buffer.data(), buffer.size(), &known) != 0) return {};
    if (known != nullptr) user_info.groups.emplace_back(entry.gr_name);
  }
  return user_info;
}

}  // namespace sadvise::slurm
