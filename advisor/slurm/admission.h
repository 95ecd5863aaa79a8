// Whether Slurm would take a job, and start it one day. Each limit that might apply is checked,
// even where another would override it, so a refusal may be needless.
#pragma once

#include "advisor/slurm/job_resources.h"

namespace sadvise::slurm {

struct UserInfo {
  std::string name;  // empty if it is not known
  std::vector<std::string> groups;

  bool operator==(const UserInfo&) const = default;
};

// Under whose name a job runs in a partition. What cannot be known is empty.
struct JobAssociation {
  std::string partition;
  std::string account;
  std::string qos;
};

// With Slurm's defaults for an empty `account` or `qos`.
JobAssociation AssociationOfJob(JobAssociation given, const UserInfo& user_info,
                                const Cluster& cluster);

// The time limits that a job may get there if it gives none: several where one MaxWall overrides
// another, and never none.
std::set<std::uint32_t> DefaultMinutes(const JobAssociation& job_association,
                                       const UserInfo& user_info, const Cluster& cluster);

struct AdmissionRequest {
  JobAssociation job_association;
  Tres tres;
  std::uint32_t minutes = 0;
};

// `before` is the job as submitted, which is taken to be acceptable: a budget that it was subject
// to is no obstacle as long as no more is drawn from it. The error is a clause for the user.
Result<> CheckAdmission(AdmissionRequest before, AdmissionRequest after, const UserInfo& user_info,
                        const Cluster& cluster);

}  // namespace sadvise::slurm
