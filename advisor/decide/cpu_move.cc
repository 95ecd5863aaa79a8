#include "advisor/decide/cpu_move.h"

#include <algorithm>

#include "advisor/decide/identity.h"

namespace sadvise {
namespace {

// The number in "gres:gpu:2", "gres/gpu:a100=2" or "gres:gpu"; 0 for an empty text.
Result<std::uint64_t> GpuFigure(std::string_view tres) {
  std::uint64_t total = 0;
  for (const std::string_view entry : Split(tres, ",")) {
    auto words = Split(entry, ":/=");
    if (!words.empty() && words.front() == "gres") words.erase(words.begin());
    if (words.empty() || words.front() != "gpu") return Fail("it asks for {}", entry);
    total += ParseNumber<std::uint32_t>(words.back()).value_or(1);
  }
  return total;
}

struct GpuRequest {
  std::uint64_t gpus = 0;
  std::uint64_t cores_per_gpu = 0;
  std::uint64_t mb_per_gpu = 0;
};

Result<GpuRequest> ReadGpus(const Request& request, std::uint32_t tasks) {
  std::vector<std::uint64_t> figures;
  for (const std::string* tres :
       {&request.tres_per_job, &request.tres_per_node, &request.tres_per_task,
        &request.cpus_per_tres, &request.mem_per_tres}) {
    const auto figure = GpuFigure(*tres);
    if (!figure) return Pass(figure);
    figures.push_back(*figure);
  }
  const GpuRequest gpus{std::max({figures[0], figures[1], figures[2] * tasks}), figures[3],
                        figures[4]};
  if (gpus.gpus == 0 || !request.tres_per_socket.empty()) return Fail("it names no number of GPUs");
  // Without a node count, Slurm may spread a job's GPUs or tasks, and its memory is for each node.
  const bool may_spread = request.nodes == 0 && (figures[0] > 1 || tasks > 1);
  if (request.nodes > 1 || may_spread) return Fail("it may span several nodes (see --nodes=1)");
  return gpus;
}

// An srun that asks for GPUs would fail on CPUs.
bool ScriptAsksForGpus(std::string_view script) {
  bool in_srun = false;
  for (const std::string& word : ScriptWords(script)) {
    if (word.find("--gres") != word.npos || word.find("--gpus-per") != word.npos ||
        word.find("-per-gpu") != word.npos || word.find("SLURM_GRES") != word.npos) {
      return true;
    }
    in_srun = word != "\n" && (in_srun || word.find("srun") != word.npos);
    for (const std::string_view flag : {"--gpu", "-G", "--tres-", "--accel-bind"}) {
      if (in_srun && word.find(flag) != word.npos) return true;
    }
  }
  return false;
}

// With no task count, such an srun takes its own from the job's cores, which a move changes.
bool ScriptDividesCores(std::string_view script) {
  const std::vector<std::string> words = ScriptWords(script);
  bool in_srun = false;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const std::string& word = words[i];
    in_srun = word != "\n" && (in_srun || word.find("srun") != word.npos);
    const bool divides =
        word.starts_with("SRUN_CPUS_PER_TASK=") ||
        (in_srun && (word.starts_with("-c") || word.starts_with("--cpus-per-task") ||
                     word.starts_with("--ntasks-per-")));
    if (divides && (word + words[i + 1]).find("SLURM_CPUS_PER_TASK") == word.npos) return true;
    // The options end at the program's name. A bare word may also be an option's value.
    const bool may_be_value =
        i > 0 && words[i - 1].starts_with('-') && words[i - 1].find('=') == word.npos;
    in_srun &= word.starts_with('-') || word.find("srun") != word.npos || may_be_value;
  }
  return false;
}

// What the job would have had where it was submitted. 0: no limit.
std::uint64_t MemoryMb(const Request& request, const GpuRequest& gpus, const Partition& source,
                       std::uint64_t cores) {
  const std::uint64_t given =
      request.memory_per_node_mb + request.memory_per_cpu_mb * cores + gpus.mb_per_gpu * gpus.gpus;
  if (given > 0) return given;
  return std::max(source.default_mb_per_gpu * gpus.gpus, source.default_memory.Megabytes(cores));
}

Result<CpuMove> Fit(const Request& request, const Route& route, const Partition& source,
                    const Partition& target) {
  CpuMove move{.partition = route.to, .tasks = std::max(request.tasks, 1U)};
  const auto gpus = ReadGpus(request, move.tasks);
  if (!gpus) return Pass(gpus);
  const std::uint64_t per_gpu =
      gpus->cores_per_gpu > 0 ? gpus->cores_per_gpu : source.default_cores_per_gpu;
  const std::uint64_t had_cores = std::max(
      std::uint64_t{move.tasks} * std::max(request.cpus_per_task, 1U), per_gpu * gpus->gpus);
  const std::uint64_t per_task =
      std::max<std::uint64_t>(route.cores / move.tasks, (had_cores + move.tasks - 1) / move.tasks);
  const std::uint64_t cores = per_task * move.tasks;

  move.time_limit_minutes =
      request.time_limit_minutes > 0 ? request.time_limit_minutes : source.default_minutes;
  if (move.time_limit_minutes > target.max_minutes) {
    return Fail("its time limit is above that of partition {}", route.to);
  }
  const auto fits = [&](std::uint64_t memory_mb) {
    const std::uint64_t most_mb = target.max_memory.Megabytes(cores);
    return cores <= target.max_cores && (most_mb == 0 || memory_mb <= most_mb) &&
           std::any_of(target.nodes.begin(), target.nodes.end(), [&](const NodeSize& node) {
             return node.cores >= cores && node.memory_mb >= memory_mb;
           });
  };
  // Memory for each core stays so, as the script may read or repeat it. Only a default may not.
  const std::uint64_t had_mb = MemoryMb(request, *gpus, source, had_cores);
  const std::uint64_t default_mb = source.default_memory.per_cpu_mb;
  move.memory_per_cpu_mb = request.memory_per_cpu_mb;
  if (request.memory_per_cpu_mb + request.memory_per_node_mb == 0 &&
      had_mb == default_mb * had_cores && fits(default_mb * cores)) {
    move.memory_per_cpu_mb = default_mb;
  }
  if (move.memory_per_cpu_mb == 0) move.memory_per_node_mb = had_mb;
  if (had_mb == 0 && target.default_memory.Megabytes(cores) > 0) {
    return Fail("it would get a memory limit in partition {} (see --mem)", route.to);
  }
  if (!fits(move.memory_per_node_mb + move.memory_per_cpu_mb * cores)) {
    return Fail("no node of partition {} can give it {} cores and its memory", route.to, cores);
  }
  move.cpus_per_task = static_cast<std::uint32_t>(per_task);
  return move;
}

}  // namespace

const std::string& PartitionOf(const Request& request, const Cluster& cluster) {
  return request.partition.empty() ? cluster.default_partition : request.partition;
}

Result<CpuMove> PlanCpuMove(const Request& request, const Policy& policy, const Cluster& cluster) {
  if (cluster.partitions.empty()) return Fail("the service cannot read Slurm's partitions");
  const std::string& from = PartitionOf(request, cluster);
  const Route* route = policy.RouteFrom(from);
  if (route == nullptr) return Fail("the site has no route from partition {} to CPUs", from);
  const auto source = cluster.partitions.find(from);
  const auto target = cluster.partitions.find(route->to);
  if (source == cluster.partitions.end() || target == cluster.partitions.end()) {
    return Fail("Slurm lacks a partition of the route from {} to {}", from, route->to);
  }
  if (!target->second.restriction.empty()) {
    return Fail("partition {} has {}", route->to, target->second.restriction);
  }
  if (!request.ties.empty()) return Fail("it has {}", request.ties.front());
  if (!request.qos.empty()) return Fail("it has --qos");
  if (ScriptAsksForGpus(request.script)) return Fail("a command inside it asks for GPUs");
  if (request.tasks == 0 && ScriptDividesCores(request.script)) {
    return Fail("an srun inside it takes its number of tasks from the cores (see --ntasks)");
  }
  return Fit(request, *route, source->second, target->second);
}

}  // namespace sadvise
