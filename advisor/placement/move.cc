#include "advisor/placement/move.h"

#include <algorithm>

namespace sadvise::placement {
namespace {

bool NamesOnlyGpus(const std::string& constraint, const policy::Globs& features) {
  return std::ranges::all_of(Split(constraint, "&|,[]()"), [&](std::string_view word) {
    return policy::MatchesAny(features, std::string(word));
  });
}

Result<> CheckTies(const JobContext& job, const Target& target) {
  const Request& request = job.request;
  const bool to_cpus = target.gpu_gres.empty();
  for (const std::string& tie : request.ties) {
    const bool loose =
        to_cpus && (tie == kTasksPerGpuTie ||
                    (tie == kExclusiveTie && request.exclusive && request.memory_per_cpu_mb == 0) ||
                    (tie == kConstraintTie &&
                     NamesOnlyGpus(request.constraint, job.site.policy.gpu_features)));
    if (!loose) return Fail("it has {}", tie);
  }
  if (!job.resources.doubt.empty()) return Fail("{}", job.resources.doubt);
  if (job.resources.may_spread) return Fail("it may span several nodes (see --nodes=1)");
  if (!to_cpus && job.resources.whole_nodes) return Fail("it takes a whole node");
  if (!job.resources.UsesGpu()) return {};
  if (request.script.empty() && request.client != "salloc") {
    return Fail("srun would ask for its GPUs again for its step (see salloc)");
  }
  const std::string fault = slurm::WhatWouldBreak(request, job.words, target.cores > 0);
  if (!fault.empty()) return Fail("{}", fault);
  return {};
}

slurm::Tres CoresAndMemory(const Move& move, std::uint64_t cores) {
  return {{"cpu", cores}, {"mem", move.memory_per_node_mb + move.memory_per_cpu_mb * cores}};
}

bool Fits(const Move& move, const slurm::Partition& target) {
  const std::uint64_t cores = std::uint64_t{move.tasks} * move.cpus_per_task;
  slurm::Tres needed = CoresAndMemory(move, cores);
  for (const std::string& gres : move.gres) slurm::AddGresAsSpelled(gres, needed);
  const std::uint64_t most_mb = target.max_memory.Megabytes(cores);
  if (cores > target.max_cores || (most_mb > 0 && needed["mem"] > most_mb)) return false;
  return std::ranges::any_of(target.nodes, [&](const slurm::Tres& node) {
    return std::ranges::all_of(
        needed, [&](const auto& need) { return slurm::AmountOf(node, need.first) >= need.second; });
  });
}

// Memory for each core stays so, as the script may read or repeat it. Only a default may not.
Result<> KeepMemory(const JobContext& job, const slurm::Partition& source,
                    const slurm::Partition& target, Move& move) {
  const Request& request = job.request;
  const std::uint64_t had_mb = job.resources.memory_mb;
  const bool whole_node = request.exclusive || target.whole_nodes;
  if (had_mb == 0 && target.default_memory.Megabytes(1) > 0) {
    return Fail("it would get a memory limit in partition {} (see --mem)", move.partition);
  }
  if (request.memory_per_cpu_mb > 0) {
    if (whole_node) return Fail("it would need its memory for each core of a whole node");
    move.memory_per_cpu_mb = request.memory_per_cpu_mb;
    return {};
  }
  const std::uint64_t default_mb = source.default_memory.per_cpu_mb;
  move.memory_per_cpu_mb = default_mb;
  if (request.memory_per_node_mb > 0 || had_mb != default_mb * job.resources.cores || whole_node ||
      !Fits(move, target)) {
    move.memory_per_cpu_mb = 0;
    move.memory_per_node_mb = had_mb;
  }
  return {};
}

std::uint32_t CoresPerTask(const slurm::RequestedResources& resources, std::uint64_t cores) {
  const std::uint64_t had = (resources.cores + resources.tasks - 1) / resources.tasks;
  return std::min<std::uint64_t>(std::max(cores / resources.tasks, had), 0xffffffff);
}

Result<Move> FollowRoute(const JobContext& job, bool to_gpus) {
  if (job.site.cluster.partitions.empty())
    return Fail("the service cannot read Slurm's partitions");
  const policy::Route* route = RouteOf(job, to_gpus);
  if (route == nullptr) {
    return Fail("the site has no route from partition {} to {}", job.association.partition,
                to_gpus ? "GPUs" : "CPUs");
  }
  if (job.resources.UsesGpu() == to_gpus) {
    return Fail("{}", to_gpus ? "it has a GPU" : "it names no number of GPUs");
  }
  Target target{{route->to, route->to_account, route->to_qos}, {}, route->cores};
  if (to_gpus) {
    target.gpu_gres = {
        Format("gpu:{}{}{}", route->gpu_type, route->gpu_type.empty() ? "" : ":", route->gpus)};
  }
  return MoveTo(job, target);
}

}  // namespace

const policy::Route* RouteOf(const JobContext& job, bool to_gpus) {
  for (const policy::Route& route : job.site.policy.routes) {
    if (route.from == job.association.partition && (route.gpus > 0) == to_gpus &&
        (route.accounts.empty() || policy::MatchesAny(route.accounts, job.association.account)) &&
        (route.qos.empty() || policy::MatchesAny(route.qos, job.association.qos))) {
      return &route;
    }
  }
  return nullptr;
}

Result<Move> MoveTo(const JobContext& job, const Target& target) {
  const slurm::Cluster& cluster = job.site.cluster;
  const std::string& to = target.association.partition;
  if (!cluster.partitions.contains(job.association.partition) || !cluster.partitions.contains(to)) {
    return Fail("Slurm lacks a partition of the route from {} to {}", job.association.partition,
                to);
  }
  if (const auto loose = CheckTies(job, target); !loose) return Pass(loose);
  if (job.request.time_limit_minutes == 0 &&
      slurm::DefaultMinutes(job.association, job.site.user_info, cluster).size() > 1) {
    return Fail("its QOS and associations have different time limits (see --time)");
  }
  const slurm::Partition& partition = cluster.partitions.at(to);
  Move move{
      .partition = to,
      .tasks = static_cast<std::uint32_t>(std::min<std::uint64_t>(job.resources.tasks, 0xffff)),
      .cpus_per_task = CoresPerTask(job.resources, target.cores),
      .time_limit_minutes = MinutesOf(job),
      .gres = target.gpu_gres,
      .account = target.association.account,
      .qos = target.association.qos};
  move.gres.insert(move.gres.end(), job.resources.other_gres.begin(),
                   job.resources.other_gres.end());
  const auto kept = KeepMemory(job, slurm::SourceOf(job.request, cluster), partition, move);
  if (!kept) return Pass(kept);

  const slurm::JobAssociation association =
      slurm::AssociationOfJob({to, move.account.empty() ? job.request.account : move.account,
                               move.qos.empty() ? job.request.qos : move.qos},
                              job.site.user_info, cluster);
  const auto admitted = slurm::CheckAdmission(
      {job.association, job.resources.AsTres(), move.time_limit_minutes},
      {association, TresOf(move, job), move.time_limit_minutes}, job.site.user_info, cluster);
  if (!admitted) return Pass(admitted);
  if (!Fits(move, partition)) {
    return Fail("no node of partition {} can give it {} cores{} and its memory", to,
                std::uint64_t{move.tasks} * move.cpus_per_task,
                move.gres.empty() ? "" : ", " + move.gres.front());
  }
  return move;
}

Result<Move> MoveToCpus(const JobContext& job) { return FollowRoute(job, false); }
Result<Move> MoveToGpus(const JobContext& job) { return FollowRoute(job, true); }

slurm::Tres TresOf(const Move& move, const JobContext& job) {
  const slurm::Partition& target = job.site.cluster.partitions.at(move.partition);
  const std::uint64_t asked = std::uint64_t{move.tasks} * move.cpus_per_task;
  slurm::Tres tres =
      CoresAndMemory(move, (asked + target.threads - 1) / target.threads * target.threads);
  tres["node"] = 1;
  for (const std::string& gres : move.gres) slurm::AddGres(gres, tres);
  if (job.request.exclusive || target.whole_nodes) {
    tres["cpu"] = std::max(tres["cpu"], target.Largest("cpu"));
  }
  return tres;
}

Move MoveBack(const Move& move, const JobContext& job) {
  const slurm::RequestedResources& resources = job.resources;
  Move back{.partition = job.association.partition,
            .tasks = move.tasks,
            .cpus_per_task = resources.whole_nodes ? std::max(job.request.cpus_per_task, 1U)
                                                   : CoresPerTask(resources, 0),
            .memory_per_node_mb = move.memory_per_node_mb,
            .memory_per_cpu_mb = move.memory_per_cpu_mb,
            .gres = resources.gpu_gres,
            .constraint = job.request.constraint,
            .account = move.account.empty() ? "" : job.association.account,
            .qos = move.qos.empty() ? "" : job.association.qos};
  back.gres.insert(back.gres.end(), resources.other_gres.begin(), resources.other_gres.end());
  return back;
}

std::uint32_t MinutesOf(const JobContext& job) {
  if (job.request.time_limit_minutes > 0) return job.request.time_limit_minutes;
  if (!job.site.cluster.partitions.contains(job.association.partition)) {
    return slurm::SourceOf(job.request, job.site.cluster).default_minutes;
  }
  return *slurm::DefaultMinutes(job.association, job.site.user_info, job.site.cluster).begin();
}

}  // namespace sadvise::placement
