#include "advisor/service/checks.h"

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>

#include "advisor/history/audit.h"
#include "advisor/policy/policy_file.h"
#include "advisor/service/plugin_checks.h"
#include "advisor/slurm/commands.h"
#include "advisor/slurm/slurm_text.h"
#include "common/protocol/channel.h"
#include "common/protocol/site_config.h"

namespace sadvise::service {
namespace {

// The plugins take the file beside slurm.conf, and so must we.
void CheckSettings(const Path& own, const slurm::SlurmFields& config, Checks& checks) {
  const Path beside = Path(config.String("SLURM_CONF")).replace_filename("sadvise.conf");
  std::error_code absent;
  if (!std::filesystem::exists(beside, absent) || std::filesystem::equivalent(beside, own, absent))
    return;
  checks.push_back({"settings", Health::kWarning,
                    Format("slurmctld reads {}, but this command {}; remove one, or unset "
                           "SADVISE_CONF",
                           beside.string(), own.string())});
}

void CheckFolders(const SiteConfig& site, const slurm::SlurmFields& config, Checks& checks) {
  struct stat status {};
  const std::string spool = site.spool.string();
  const bool exists = stat(spool.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
  const std::string_view user = config.Text("SlurmUser");  // "slurm(64030)"
  const bool owned = user.empty() || user.ends_with(Format("({})", status.st_uid));
  checks.Expect("spool", exists && (status.st_mode & 07773) == 03773 && owned, spool,
                Format("{} must be a folder of SlurmUser's with mode 3773; run `install -d -m 3773 "
                       "-o slurm -g slurm {}`",
                       spool, spool));
  for (const Path& folder : ListFolder(site.spool)) {
    const auto uid = ParseNumber<uid_t>(folder.filename().string());
    const gid_t group = status.st_gid;
    struct stat own {};
    if (!uid || lstat(folder.c_str(), &own) != 0) continue;
    if (own.st_uid == *uid && own.st_gid == group && (own.st_mode & 0777) == 0750) continue;
    checks.push_back(
        {"spool", Health::kWarning,
         Format("{} should belong to uid {} and group {}, with mode 2750; mend or remove it",
                folder.string(), *uid, group)});
  }
  checks.Expect("stage",
                stat(site.staging.c_str(), &status) == 0 && (status.st_mode & 01777) == 01777,
                site.staging.string(),
                Format("{} is not open to all; make it a folder with mode 1777 on each node",
                       site.staging.string()));
  checks.Expect(
      "kill switch", !site.SwitchedOff(), "not set",
      Format("{} exists, so sadvise does nothing; remove it to go on", site.kill_switch.string()),
      Health::kWarning);
}

void CheckService(const SiteConfig& site, const slurm::SlurmFields& config, Checks& checks) {
  const std::string_view host = config.Text("SlurmctldHost[0]");  // "name(address)"
  std::array<char, 256> here{};
  gethostname(here.data(), here.size() - 1);
  const std::string_view own = here.data();
  const bool elsewhere =
      !host.empty() && host.substr(0, host.find_first_of("(.")) != own.substr(0, own.find('.'));
  const Path folder = site.index.parent_path();
  if (elsewhere || (access(site.socket.c_str(), W_OK) != 0 && errno == EACCES)) {
    checks.push_back(
        {"service", Health::kWarning, "not checked; run this on the controller, as SlurmUser"});
    return;
  }
  const auto answer =
      ServiceClient(site.socket, std::chrono::seconds(2))
          .Ask({.uid = getuid(), .explain = true})
          .and_then([](const Edit& edit) { return history::ParseAuditedDecision(edit.message); });
  checks.Expect(
      "service", answer.has_value(), "it answers at " + site.socket.string(),
      Format("{}; start `sadvise serve` of this version", answer ? "" : answer.error().message));
  struct stat status {};
  if (stat(site.socket.c_str(), &status) == 0) {
    const std::string_view user = config.Text("SlurmUser");
    checks.Expect("socket",
                  (status.st_mode & S_IWOTH) == 0 &&
                      (user.empty() || user.ends_with(Format("({})", status.st_uid))),
                  "only SlurmUser and its group can use it",
                  "it is open to all, or not SlurmUser's; run the service as SlurmUser");
  }
  constexpr std::array<std::int64_t, 3> kShared{NFS_SUPER_MAGIC, 0x0bd00bd0,
                                                0x47504653};  // Lustre, GPFS
  struct statfs disk {};
  checks.Expect(
      "index", statfs(folder.c_str(), &disk) == 0 && std::ranges::count(kShared, disk.f_type) == 0,
      site.index.string(),
      Format("{} is missing, or on a network file system; put `index` on the controller's own disk",
             folder.string()));
  const Path audit = site.AuditFolder();
  checks.Expect(
      "audit",
      access(audit.c_str(), W_OK) == 0 ||
          (errno == ENOENT && access(audit.parent_path().c_str(), W_OK) == 0),
      audit.string(),
      Format("{} is not writable, so no job is changed; make it SlurmUser's", audit.string()));
}

void CheckTargets(const policy::Policy& policy, const slurm::Cluster& cluster, Checks& checks) {
  std::set<std::string> sources;
  const auto check = [&](const std::string& from, const std::string& to, const slurm::Tres& needed,
                         const std::string& what) {
    std::string fault;
    if (!cluster.partitions.contains(from) || !cluster.partitions.contains(to)) {
      fault = "Slurm lacks one of the two; mend the policy";
    } else if (const slurm::Partition& target = cluster.partitions.at(to);
               !target.restriction.empty()) {
      fault = Format("{} has {}; lift that, or mend the policy", to, target.restriction);
    } else if (std::ranges::any_of(
                   needed, [&](auto& need) { return target.Largest(need.first) < need.second; })) {
      fault = "no node that is up has that; mend the policy, and spell a type as Slurm does";
    }
    const std::string route = Format("{} to {}, {}", from, to, what);
    checks.Expect("route", fault.empty(), route, Format("{}: {}", route, fault));
    sources.insert({from, to});
  };
  for (const policy::Route& route : policy.routes) {
    const std::string gpu = "gres/gpu" + (route.gpu_type.empty() ? "" : ":" + route.gpu_type);
    check(route.from, route.to, {{"cpu", route.cores}, {gpu, route.gpus}},
          Format("{}: {}", route.gpus > 0 ? "GPUs" : "cores", route.cores + route.gpus));
  }
  for (const policy::Slice& slice : policy.slices) {
    slurm::Tres needed;
    slurm::AddGresAsSpelled(slice.gres, needed);
    check(slice.from, slice.to, needed, slice.gres);
  }
  for (const auto& [name, partition] : cluster.partitions) {
    const bool has_gpus = partition.Largest("gres/gpu") > 0;
    if (!has_gpus && !sources.contains(name)) continue;
    const auto machine = policy.machines.find(name);
    checks.Expect(
        "calibration", machine != policy.machines.end() && (machine->second.gpu || !has_gpus),
        "partition " + name,
        Format("partition {} has no profile of its own; run `sadvise calibrate -o FILE` on one "
               "of its nodes, and name that under `machines`",
               name),
        Health::kWarning);
  }
}

void CheckFabric(const fabric::Fabric& fabric, const slurm::Cluster& cluster, Checks& checks) {
  const auto check = [&](const std::string& feature) {
    const bool known = std::ranges::any_of(cluster.partitions, [&](const auto& entry) {
      return entry.second.features.contains(feature);
    });
    checks.Expect("interconnect", known, "feature " + feature,
                  Format("no node that is up has the feature {}, so no job prefers it; add it to "
                         "their Features in slurm.conf, or mend the policy",
                         feature),
                  Health::kWarning);
  };
  for (const fabric::NodeRegion& region : fabric.regions) check(region.feature);
  for (const fabric::NetworkOption& offer : fabric.offers) check(offer.feature);
}

}  // namespace

std::vector<Check> CheckInstallation(const Installation& installation) {
  Checks checks;
  const auto note = [&](const char* subject, const auto& result, const std::string& good) {
    checks.Expect(subject, result.has_value(), good, result ? "" : result.error().message);
    return result.has_value();
  };
  const Path settings = SiteConfigPath();
  const auto site = LoadSiteConfig(settings);
  if (!note("settings", site, HasSiteConfig(settings) ? settings.string() : "none: the defaults"))
    return checks;
  const auto policy = policy::LoadPolicy(site->policy);
  note("policy", policy, site->policy.empty() ? "none: no job moves" : site->policy.string());
  const auto cluster = slurm::AskForCluster().map_error([](const Error& error) {
    return Error{error.message + "; put Slurm's commands on the PATH, and start slurmctld"};
  });
  const std::string text =
      cluster ? slurm::RunSlurm({"scontrol", "show", "config"}).value_or("") : "";
  const slurm::SlurmFields config(text, "\n");
  if (note("slurm", cluster, "it answers")) {
    CheckSettings(settings, config, checks);
    CheckPlugins(config, installation, checks);
    note("accounts", slurm::AskForAccounts(*cluster).map_error([](const Error& error) {
      return Error{error.message + "; no job moves until sacctmgr answers"};
    }),
         cluster->keeps_accounts
             ? "their limits can be read"
             : "Slurm has no accounting database, so there are no limits to read");
    if (policy) CheckTargets(*policy, *cluster, checks);
    if (policy) CheckFabric(*policy->interconnect.fabric, *cluster, checks);
  }
  CheckFolders(*site, config, checks);
  CheckService(*site, config, checks);
  checks.Expect("profiler", access(installation.InjectionLibrary().c_str(), R_OK) == 0,
                installation.InjectionLibrary(),
                "this build cannot trace CUDA; build the one for GPU nodes with a CUDA toolkit",
                Health::kWarning);
  return checks;
}

}  // namespace sadvise::service
