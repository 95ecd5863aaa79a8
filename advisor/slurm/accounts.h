// Slurm's associations and QOS, read from the tables that sacctmgr prints.
#pragma once

#include <limits>
#include <set>
#include <vector>

#include "advisor/slurm/tres.h"

namespace sadvise::slurm {

// What one association or QOS asks of a job.
struct Limits {
  Tres most;
  Tres least;
  double most_minutes = std::numeric_limits<double>::infinity();
  std::set<std::string> budgets;  // resources of which it counts the minutes used
  std::string tally;  // a limit that depends on other jobs or on none running, such as MaxSubmit
};

struct Association {
  std::string parent;  // of an account's own association
  std::vector<std::string> qos;
  std::string default_qos;
  Limits limits;
};

struct Accounts {
  struct Key {
    std::string account;
    std::string user;       // empty for the account's own
    std::string partition;  // empty for all
    auto operator<=>(const Key&) const = default;
  };

  std::map<std::string, std::string> default_account;  // by user
  std::map<Key, Association> associations;
  std::map<std::string, Limits> qos;

  // The user's association for that partition, else that for all; null if there is neither.
  const Association* Find(const Key& key) const;
  // `account`, its parent, and so on.
  std::vector<std::string> Lineage(const std::string& account) const;
};

// The values of `format=` that ParseAccounts expects, for `sacctmgr --noheader --parsable2 show`.
inline constexpr std::string_view kUserColumns = "User,DefaultAccount";
inline constexpr std::string_view kAssociationColumns =
    "Account,User,Partition,ParentName,QOS,DefaultQOS,MaxWall,MaxTRES,MaxTRESPerNode,GrpTRES,"
    "MaxTRESMins,GrpTRESMins,GrpTRESRunMins,MaxJobs,GrpJobs,MaxSubmit,GrpSubmit,GrpWall";
inline constexpr std::string_view kQosColumns =
    "Name,Flags,MaxWall,MinTRES,MaxTRES,MaxTRESPerNode,MaxTRESPU,MaxTRESPA,GrpTRES,MaxTRESMins,"
    "GrpTRESMins,GrpTRESRunMins,MaxJobsPU,MaxJobsPA,GrpJobs,MaxSubmitPU,MaxSubmitPA,GrpSubmit,"
    "GrpWall";

Accounts ParseAccounts(std::string_view users, std::string_view associations, std::string_view qos);

}  // namespace sadvise::slurm
