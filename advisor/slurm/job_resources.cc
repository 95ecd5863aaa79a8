#include "advisor/slurm/job_resources.h"

#include <algorithm>

namespace sadvise::slurm {
namespace {

struct Entry {
  std::string name;
  std::string type;
  std::uint64_t count = 1;

  bool IsGpu() const { return name == "gpu" || name == "shard" || name == "mps"; }
  std::string Gres(std::uint64_t total) const {
    return Format("{}{}{}:{}", name, type.empty() ? "" : ":", type, total);
  }
};

// "gres:gpu:2", "gres/gpu:a100=2", "gres:gpu", "gres:nvme:10G" or "cpu=4".
std::vector<Entry> EntriesOf(std::string_view tres) {
  std::vector<Entry> entries;
  for (const std::string_view text : Split(tres, ",")) {
    auto words = Split(text, ":/=");
    if (!words.empty() && words.front() == "gres") words.erase(words.begin());
    if (words.empty() || words.front() == "cpu" || words.front() == "none") continue;
    Entry entry{std::string(words.front())};
    if (words.size() > 1) {
      Tres counted;
      AddGres(Format("x:{}", words.back()), counted);
      const bool ends_in_count = counted.size() == 1;
      if (ends_in_count) entry.count = std::min(AmountOf(counted, "gres/x"), 1e15);
      if (words.size() > (ends_in_count ? 2 : 1)) entry.type = words[1];
    }
    if (entry.count > 0) entries.push_back(entry);
  }
  return entries;
}

std::uint64_t ForEachGpu(std::string_view tres, std::uint64_t otherwise) {
  const std::vector<Entry> entries = EntriesOf(tres);
  return entries.empty() ? otherwise : entries.front().count;
}

void CountGres(const Request& request, RequestedResources& resources) {
  std::optional<Entry> device;
  const auto add = [&](const std::string& tres, std::uint64_t times) {
    for (Entry entry : EntriesOf(tres)) {
      if (!entry.IsGpu()) {
        if (&tres != &request.tres_per_node) resources.doubt = "it asks for " + entry.name;
        resources.other_gres.push_back(entry.Gres(entry.count));
        continue;
      }
      if (device && (device->name != entry.name || device->type != entry.type)) {
        resources.doubt = "it asks for several kinds of GPU";
      }
      resources.may_spread |=
          &tres == &request.tres_per_job && request.nodes == 0 && entry.count > 1;
      resources.gpus_per_task |= &tres == &request.tres_per_task;
      entry.count = std::max(entry.count * times, device ? device->count : 0);
      device = entry;
    }
  };
  add(request.tres_per_job, 1);
  add(request.tres_per_node, resources.nodes);
  add(request.tres_per_socket, resources.nodes);
  add(request.tres_per_task, resources.tasks);
  if (!request.tres_per_socket.empty()) resources.doubt = "it asks for GPUs by the socket";
  if (!device && request.tasks_per_gpu > 0) {
    device = Entry{"gpu", "", std::max<std::uint64_t>(resources.tasks / request.tasks_per_gpu, 1)};
  }
  if (!device) return;
  resources.shares_gpu = device->name != "gpu";
  resources.gpus = resources.shares_gpu ? 0 : device->count;
  resources.gpu_type = device->type;
  resources.gpu_gres = {device->Gres(std::max<std::uint64_t>(device->count / resources.nodes, 1))};
}

Tres GresOfOneNode(const RequestedResources& resources) {
  Tres tres;
  for (const auto* list : {&resources.gpu_gres, &resources.other_gres}) {
    for (const std::string& gres : *list) AddGres(gres, tres);
  }
  return tres;
}

double ShareOfGpu(const RequestedResources& resources, const Partition& partition) {
  if (!resources.shares_gpu) {
    // NVIDIA names a MIG instance for the sevenths that it has, and its memory: "a100_3g.20gb".
    constexpr double kSevenths = 7;
    const std::string type = Lowercase(resources.gpu_type);
    const std::size_t end = type.find("g.");
    if (end == 0 || end == type.npos || type.find("gb", end) == type.npos) return 1;
    const double parts = ParseNumber<int>(type.substr(end - 1, 1)).value_or(0);
    return parts > 0 ? std::min(parts / kSevenths, 1.0) : 1;
  }
  const Tres asked = resources.whole_nodes ? resources.whole_node : GresOfOneNode(resources);
  const char* kind = AmountOf(asked, "gres/shard") > 0 ? "gres/shard" : "gres/mps";
  std::optional<double> share;
  for (const Tres& node : partition.NodesFor(asked)) {
    const double own = AmountOf(asked, kind) / AmountOf(node, kind) * AmountOf(node, "gres/gpu");
    share = std::min(own, share.value_or(own));
  }
  return share.value_or(1);
}

}  // namespace

Tres RequestedResources::AsTres() const {
  Tres tres = whole_node.empty() ? GresOfOneNode(*this) : whole_node;
  for (auto& [name, amount] : tres) amount *= nodes;
  tres.insert({{"node", nodes}, {"cpu", cores}, {"mem", memory_mb}});
  return tres;
}

RequestedResources ReadRequestedResources(const Request& request, const Partition& partition) {
  RequestedResources resources{.nodes = std::max(request.nodes, 1U)};
  resources.tasks = std::max(
      {std::uint64_t{request.tasks}, request.tasks_per_node * resources.nodes, resources.nodes});
  CountGres(request, resources);
  if (request.tasks_per_gpu > 0) {
    resources.gpus_per_task = true;
    resources.tasks = std::max(resources.tasks, resources.gpus * request.tasks_per_gpu);
  }
  // Without a node count, Slurm may spread a job's GPUs or tasks, and its memory is for each node.
  resources.may_spread |= request.nodes > 1 || (request.nodes == 0 && request.tasks > 1);
  resources.cores =
      std::max(resources.tasks * std::max(request.cpus_per_task, 1U),
               resources.gpus * ForEachGpu(request.cpus_per_tres, partition.default_cores_per_gpu));
  resources.whole_nodes = request.exclusive || partition.whole_nodes;
  const std::uint64_t cores_per_node = resources.cores / resources.nodes;
  Tres of_one_node = GresOfOneNode(resources);
  of_one_node["cpu"] = static_cast<double>(cores_per_node);
  if (resources.whole_nodes) {
    const auto whole = [&](const char* name) {
      return static_cast<std::uint64_t>(partition.Largest(name));
    };
    resources.cores = std::max(resources.cores, whole("cpu") * resources.nodes);
    if (!resources.UsesGpu() && whole("gres/gpu") > 0) {
      resources.gpus = whole("gres/gpu") * resources.nodes;
      resources.gpu_gres = {Format("gpu:{}", whole("gres/gpu"))};
    }
  }
  resources.memory_mb = request.memory_per_node_mb * resources.nodes +
                        request.memory_per_cpu_mb * resources.cores +
                        ForEachGpu(request.mem_per_tres, 0) * resources.gpus;
  if (resources.memory_mb == 0) {
    resources.memory_mb = std::max(partition.default_mb_per_gpu * resources.gpus,
                                   partition.default_memory.per_node_mb * resources.nodes +
                                       partition.default_memory.per_cpu_mb * resources.cores);
  }
  if (resources.whole_nodes) {
    resources.whole_node = partition.WholeNodeFor(of_one_node);
    if (resources.memory_mb > 0 && std::ranges::count(request.ties, "--mem=0") == 0)
      resources.whole_node.erase("mem");
  }
  resources.gpu_share = ShareOfGpu(resources, partition);
  return resources;
}

const std::string& PartitionOf(const Request& request, const Cluster& cluster) {
  return request.partition.empty() ? cluster.default_partition : request.partition;
}

const Partition& SourceOf(const Request& request, const Cluster& cluster) {
  static const Partition none;
  const std::string& names = PartitionOf(request, cluster);
  const auto found = cluster.partitions.find(names.substr(0, names.find(',')));
  return found != cluster.partitions.end() ? found->second : none;
}

std::uint64_t CountTasks(std::string_view array) {
  std::uint64_t tasks = 0;
  for (const std::string_view range : Split(array.substr(0, array.find('%')), ",[]")) {
    const auto words = Split(range, "-:");
    const auto at = [&](std::size_t i, std::uint32_t otherwise) {
      return i < words.size() ? ParseNumber<std::uint32_t>(words[i]).value_or(otherwise)
                              : otherwise;
    };
    const std::uint32_t first = at(0, 0);
    tasks += std::uint64_t{std::max(at(1, first), first) - first} / std::max(at(2, 1), 1U) + 1;
  }
  return tasks;
}

}  // namespace sadvise::slurm
