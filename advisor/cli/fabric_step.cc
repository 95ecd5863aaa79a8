// `sadvise map-step`, which the SPANK plugin runs before an srun.
#include <unistd.h>

#include <numeric>

#include "advisor/assess/network_use.h"
#include "advisor/cli/commands.h"
#include "advisor/cli/output.h"
#include "advisor/fabric/hostlist.h"
#include "advisor/fabric/mapping.h"
#include "advisor/fabric/matrix_market.h"
#include "advisor/history/packed_folder.h"
#include "advisor/history/shared_topology.h"
#include "advisor/history/spool.h"
#include "advisor/policy/policy_file.h"
#include "common/base/child.h"
#include "common/base/quantities.h"
#include "common/protocol/site_config.h"
#include "common/protocol/step_layout.h"

namespace sadvise::cli {
namespace {

constexpr const char* kRankMappingFile = "seating";

Result<std::string> MapStepRanks(const SiteConfig& site, std::uint32_t earlier_job,
                                 const std::vector<std::string>& names,
                                 const std::vector<std::uint32_t>& tasks) {
  const Path file =
      history::Spool(site.spool).JobFolder(getuid(), earlier_job) / history::kMatrixFile;
  const auto traffic =
      history::ReadJobFile(file, fabric::kMaxMatrixBytes, getuid())
          .and_then([&](const std::string& text) { return fabric::ReadMatrixMarket(text, file); });
  if (!traffic) return Pass(traffic);
  const std::uint64_t ranks = std::accumulate(tasks.begin(), tasks.end(), std::uint64_t{0});
  if (traffic->ranks != ranks) {
    return Fail("job {} had {} ranks, and this step has {}", earlier_job, traffic->ranks, ranks);
  }
  auto policy = policy::LoadPolicy(site.policy);
  if (!policy) return Pass(policy);
  history::AdoptSharedTopology(site.spool, policy->interconnect);
  const assess::LocatedNodes place = assess::Locate(policy->interconnect.fabric, names);
  const fabric::Allocation allocation{place.nodes, tasks};
  const auto mapping =
      fabric::MapRanks(*place.topology, allocation, *traffic).and_then([&](fabric::Mapping best) {
        return fabric::WithRankZeroFirst(*place.topology, allocation, *traffic, std::move(best));
      });
  if (!mapping) return Pass(mapping);
  if (mapping->hop_bytes >= mapping->default_hop_bytes) {
    return "ranks not mapped: nothing beats block order\n";
  }
  return Format("ranks mapped by the traffic of job {}: {} fewer hop-bytes than in block order\n{}",
                earlier_job, FormatShare(1 - mapping->hop_bytes / mapping->default_hop_bytes),
                fabric::Hostfile(*place.topology, allocation, mapping->node_of));
}

// The answer is kept, since a job may have thousands of steps.
Result<std::string> MapStep(const SiteConfig& site, std::uint32_t earlier_job) {
  if (site.SwitchedOff()) return Fail("the site has turned sadvise off");
  const auto job = ParseNumber<std::uint32_t>(Variable("SLURM_JOB_ID"));
  const std::string nodes = Variable("SLURM_JOB_NODELIST");
  const auto names = fabric::ExpandHostlist(nodes);
  const std::vector<std::uint32_t> tasks = TasksOfEachNode(Variable);
  if (!job || !names || tasks.empty() || names->size() != tasks.size()) {
    return Fail("Slurm's variables disagree on its nodes and tasks");
  }
  const history::Spool spool(site.spool);
  const std::string question =
      Format("{} {} {}\n", earlier_job, nodes, Variable("SLURM_TASKS_PER_NODE"));
  const auto kept = ReadFile(spool.JobFolder(getuid(), *job) / kRankMappingFile,
                             fabric::kMaxTopologyBytes, getuid());
  if (kept && kept->starts_with(question)) return kept->substr(question.size());
  auto answer = MapStepRanks(site, earlier_job, *names, tasks);
  if (answer) static_cast<void>(spool.Publish({.id = *job}, kRankMappingFile, question + *answer));
  return answer;
}

}  // namespace

void AddMapStepCommand(Command& root) {
  const auto earlier_job = std::make_shared<std::uint32_t>();
  root.Add("map-step", "",
           [=] {
             const auto answer =
                 LoadSiteConfig(SiteConfigPath()).and_then([&](const SiteConfig& site) {
                   return MapStep(site, *earlier_job);
                 });
             return Print(answer ? *answer
                                 : "ranks not mapped: " + Printable(answer.error().message));
           })
      .Option({.names = "JOB", .required = true}, *earlier_job);
}

}  // namespace sadvise::cli
