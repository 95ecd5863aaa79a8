#include "advisor/slurm/admission.h"

#include <algorithm>
#include <cmath>

namespace sadvise::slurm {
namespace {

using Strings = std::vector<std::string>;
using LimitsByOwner = std::map<std::string, const Limits*>;

bool Meet(const Strings& some, const Strings& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

// An allowed account lets in those below it only in newer versions, so we do not count on that.
Result<> CheckGate(const Gate& gate, const Strings& own, const Strings& above,
                   std::string_view what) {
  if (gate.allowed.empty() && gate.denied.empty()) return {};
  if (own.empty() || own.front().empty()) return Fail("may not be open to its {}", what);
  if ((!gate.allowed.empty() && !Meet(own, gate.allowed)) || Meet(own, gate.denied) ||
      Meet(above, gate.denied)) {
    return Fail("is not open to its {}", what);
  }
  return {};
}

LimitsByOwner LimitsOn(const JobAssociation& job, const UserInfo& user_info,
                       const Cluster& cluster) {
  LimitsByOwner limits;
  if (!cluster.accounts) return limits;
  const Accounts& accounts = *cluster.accounts;
  const auto partition = cluster.partitions.find(job.partition);
  for (const std::string& name :
       {job.qos, partition != cluster.partitions.end() ? partition->second.own_qos : ""}) {
    const auto found = accounts.qos.find(name);
    if (found != accounts.qos.end()) limits["QOS " + name] = &found->second;
  }
  if (const Association* own = accounts.Find({job.account, user_info.name, job.partition})) {
    limits["its owner's association"] = &own->limits;
  }
  for (const std::string& name : accounts.Lineage(job.account)) {
    if (const Association* own = accounts.Find({name})) limits["account " + name] = &own->limits;
  }
  return limits;
}

// A job that names no type of GPU may get any.
double MostDrawn(const Tres& tres, const std::string& name) {
  const std::size_t colon = name.find(':');
  const auto typed = tres.lower_bound(name.substr(0, colon + 1));
  const bool names_type =
      typed != tres.end() && typed->first.starts_with(name.substr(0, colon + 1));
  return AmountOf(tres, colon == name.npos || names_type ? name : name.substr(0, colon));
}

Result<> CheckLimits(const Limits& limits, bool is_new, const AdmissionRequest& before,
                     const AdmissionRequest& after) {
  if (after.minutes > limits.most_minutes) return Fail("a lower time limit");
  for (const auto& [name, most] : limits.most) {
    if (MostDrawn(after.tres, name) > most) return Fail("a limit of {}={}", name, most);
  }
  for (const auto& [name, least] : limits.least) {
    if (AmountOf(after.tres, name) < least) return Fail("a minimum of {}={}", name, least);
  }
  for (const std::string& name : limits.budgets) {
    if (MostDrawn(after.tres, name) > (is_new ? 0 : AmountOf(before.tres, name))) {
      return Fail("a budget of {} minutes, which might not suffice", name);
    }
  }
  if (is_new && !limits.tally.empty()) return Fail("{}, which it might exceed", limits.tally);
  return {};
}

Result<> CheckAssociation(const JobAssociation& job, const UserInfo& user_info,
                          const Cluster& cluster) {
  if (!cluster.keeps_accounts) return {};
  if (!cluster.accounts || user_info.name.empty()) {
    return Fail("the service cannot read the limits of its account");
  }
  const Association* own = cluster.accounts->Find({job.account, user_info.name, job.partition});
  if (own == nullptr && cluster.needs_association) {
    return Fail("its owner has no association with account {} for partition {}", job.account,
                job.partition);
  }
  if (own != nullptr && !Meet({job.qos}, own->qos)) {
    return Fail("its owner may not use QOS {} in partition {}", job.qos, job.partition);
  }
  return {};
}

// Slurm bills a job that has no weights by its cores.
void AddBilling(AdmissionRequest& bid, const Cluster& cluster) {
  const BillingWeights& billing_weights =
      cluster.partitions.at(bid.job_association.partition).billing_weights;
  bid.tres["billing"] = billing_weights.weights.empty() ? AmountOf(bid.tres, "cpu")
                                                        : billing_weights.Billing(bid.tres);
}

}  // namespace

JobAssociation AssociationOfJob(JobAssociation given, const UserInfo& user_info,
                                const Cluster& cluster) {
  given.account = Lowercase(given.account);
  given.qos = Lowercase(given.qos);
  if (!cluster.accounts || user_info.name.empty()) return given;
  const auto account = cluster.accounts->default_account.find(user_info.name);
  if (given.account.empty() && account != cluster.accounts->default_account.end()) {
    given.account = account->second;
  }
  const Association* own = cluster.accounts->Find({given.account, user_info.name, given.partition});
  if (given.qos.empty() && own != nullptr) given.qos = own->default_qos;
  if (given.qos.empty())
    given.qos = own != nullptr && own->qos.size() == 1 ? own->qos[0] : "normal";
  return given;
}

std::set<std::uint32_t> DefaultMinutes(const JobAssociation& job_association,
                                       const UserInfo& user_info, const Cluster& cluster) {
  const double plain = cluster.partitions.at(job_association.partition).default_minutes;
  std::set<std::uint32_t> minutes;
  for (const auto& [owner, limits] : LimitsOn(job_association, user_info, cluster)) {
    if (cluster.ignores_limits || std::isinf(limits->most_minutes)) continue;
    minutes.insert(static_cast<std::uint32_t>(std::min(plain, limits->most_minutes)));
  }
  if (minutes.empty()) minutes.insert(static_cast<std::uint32_t>(plain));
  return minutes;
}

Result<> CheckAdmission(AdmissionRequest before, AdmissionRequest after, const UserInfo& user_info,
                        const Cluster& cluster) {
  const JobAssociation& job = after.job_association;
  const Partition& target = cluster.partitions.at(job.partition);
  if (!target.restriction.empty()) {
    return Fail("partition {} has {}", job.partition, target.restriction);
  }
  if (target.refuses_root && (user_info.name == "root" || user_info.name.empty())) {
    return Fail("partition {} has DisableRootJobs=YES", job.partition);
  }
  if (!target.submit_hosts.empty() &&
      target.submit_hosts != cluster.partitions.at(before.job_association.partition).submit_hosts) {
    return Fail("partition {} has AllocNodes={}", job.partition, target.submit_hosts);
  }
  if (auto known = CheckAssociation(job, user_info, cluster); !known) return known;
  const Strings lineage = cluster.accounts ? cluster.accounts->Lineage(job.account) : Strings{};
  for (const Result<>& open : {CheckGate(target.groups, user_info.groups, {}, "owner's groups"),
                               CheckGate(target.accounts, {job.account}, lineage, "account"),
                               CheckGate(target.qos, {job.qos}, {}, "QOS")}) {
    if (!open) return Fail("partition {} {}", job.partition, open.error().message);
  }
  if (after.minutes > target.max_minutes) {
    return Fail("its time limit is above that of partition {}", job.partition);
  }
  if (target.whole_nodes) after.tres = target.WholeNodeFor(after.tres);
  AddBilling(before, cluster);
  AddBilling(after, cluster);
  const LimitsByOwner old = LimitsOn(before.job_association, user_info, cluster);
  for (const auto& [owner, limits] : LimitsOn(job, user_info, cluster)) {
    const bool is_new = !old.contains(owner) || old.at(owner) != limits;
    if (const auto kept = CheckLimits(*limits, is_new, before, after); !kept) {
      return Fail("{} has {}", owner, kept.error().message);
    }
  }
  return {};
}

}  // namespace sadvise::slurm
