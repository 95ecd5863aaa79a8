// From a request and the job's past to the edit that Slurm applies.
#pragma once

#include "advisor/decide/cpu_move.h"
#include "advisor/decide/evidence.h"

namespace sadvise {

struct Circumstances {
  const Policy& policy;
  const Cluster& cluster;
  const Evidence& evidence;
  std::string outage;  // why the service must change nothing just now, if so
  bool trial_under_way = false;
  std::string token;  // unique to this decision
};

struct Decision {
  Edit edit;
  bool starts_trial = false;
  std::string account;  // what was done and why, also where the user is not told
};

Decision Decide(const Request& request, const JobOptions& options, const JobIdentity& identity,
                const Circumstances& circumstances);

// Those of the ticket's paths that nothing stands in the way of.
std::set<Way> OpenPaths(const Ticket& ticket);

}  // namespace sadvise
