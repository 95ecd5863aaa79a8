// What the policy and Slurm's state make of a request, before its past is looked at.
#pragma once

#include "advisor/policy/policy.h"
#include "advisor/record/identity.h"
#include "advisor/slurm/admission.h"

namespace sadvise::placement {

struct Site {
  const policy::Policy& policy;
  const slurm::Cluster& cluster;
  const slurm::UserInfo& user_info;  // who submits
};

// It refers to the request and the site that it was made from.
struct JobContext {
  const Request& request;
  Site site;
  slurm::JobAssociation association;
  slurm::RequestedResources resources;
  policy::Rule rule;
  JobOptions options;    // with the rule's default
  bool asked = false;    // the user gave --offload
  bool watched = false;  // if not, the rest is empty
  slurm::Words words;
  std::string requeue_obstacle;  // why it could not start a second time, if so
  record::Identification identification;
  const policy::Application* application = nullptr;
  bool segments_spoken_for = false;  // by another job, since the nodes were counted

  // Whether its owner or the site has agreed to this, and neither has switched it off. A job that
  // asks for advice is told what `auto` would try.
  bool Allows(Speedup speedup) const;
  bool Forbids(Speedup speedup) const;  // one of them has switched it off
};

// Where a rule turns on something that is not known of the job, it gets advice at most, and no
// default. The default is for batch jobs that use a GPU or give one of our other options.
Result<JobContext> MakeJobContext(const Request& request, const Site& site);

// Whether a job that gives none of our options could get a default.
bool HasDefault(const policy::Policy& policy);

}  // namespace sadvise::placement
