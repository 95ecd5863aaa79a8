#include "advisor/job_end/assessor.h"

#include "advisor/history/shared_topology.h"
#include "advisor/job_end/source_lines.h"
#include "advisor/policy/policy_file.h"
#include "common/protocol/site_config.h"

namespace sadvise::job_end {

Assessor Assessor::OfSite() {
  Assessor assessor;
  const auto loaded = [&]() -> Result<policy::Policy> {
    const Path path = SiteConfigPath();
    const auto site = LoadSiteConfig(path);
    if (!site) return HasSiteConfig(path) ? Pass(site) : policy::LoadPolicy({});
    assessor.spool = site->spool;
    return policy::LoadPolicy(site->policy);
  }();
  if (!loaded) assessor.note = "The site's policy was not used: " + loaded.error().message;
  assessor.policy = loaded.value_or(policy::Policy{});
  return assessor;
}

assess::Assessment Assessor::Assess(Run run) const {
  if (!note.empty()) run.notes.insert(run.notes.begin(), note);
  policy::Policy with_topology = policy;
  if (run.job && run.resources.nodes > 1 && !spool.empty())
    history::AdoptSharedTopology(spool, with_topology.interconnect);
  assess::Assessment assessment = assess::Assess(std::move(run), with_topology, machine, questions);
  QuoteSourceLines(assessment);
  return assessment;
}

}  // namespace sadvise::job_end
