// What the policy and Slurm's state make of a request, before its past is looked at.
#pragma once

#include "advisor/decide/admission.h"
#include "advisor/decide/identity.h"
#include "advisor/policy/policy.h"

namespace sadvise {

struct Site {
  const Policy& policy;
  const Cluster& cluster;
  const Person& person;  // who submits
};

// It refers to the request and the site that it was made from.
struct Dossier {
  const Request& request;
  Site site;
  Standing standing;
  Demand demand;
  Rule rule;
  JobOptions options;    // with the rule's default
  bool asked = false;    // the user gave --offload
  bool watched = false;  // if not, the rest is empty
  Words words;
  Recognition job;
  const Application* application = nullptr;
  bool segments_spoken_for = false;  // by another job, since the nodes were counted
};

// Where a rule turns on something that is not known of the job, it gets advice at most, and no
// default. The default is for batch jobs that use a GPU or give one of our other options.
Result<Dossier> OpenDossier(const Request& request, const Site& site);

// Whether a job that gives none of our options could get a default.
bool HasDefault(const Policy& policy);

}  // namespace sadvise
