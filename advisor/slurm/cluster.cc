#include "advisor/slurm/cluster.h"

#include <algorithm>
#include <array>

#include "advisor/fabric/fabric.h"
#include "advisor/slurm/slurm_text.h"
#include "common/base/result.h"
#include "common/base/text.h"

namespace sadvise::slurm {
namespace {

MemoryRule Memory(const std::string& prefix, const SlurmFields& own, const SlurmFields& config) {
  for (const SlurmFields* fields : {&own, &config}) {
    const MemoryRule rule{fields->Number(prefix + "PerNode"), fields->Number(prefix + "PerCPU")};
    if (rule.Megabytes(1) > 0) return rule;
  }
  return {};
}

std::string Restriction(const SlurmFields& fields) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kOpen{
      {{"State", "UP"}, {"RootOnly", "NO"}, {"ReqResv", "NO"}}};
  for (const auto& [name, open] : kOpen) {
    const std::string_view value = fields.Text(name);
    if (!value.empty() && value != open) return Format("{}={}", name, value);
  }
  if (fields.Text("MaxNodes") == "0") return "MaxNodes=0";
  return fields.Number("MinNodes") > 1 ? Format("MinNodes={}", fields.Text("MinNodes")) : "";
}

Gate ReadGate(const SlurmFields& fields, const std::string& what) {
  Gate gate{fields.List("Allow" + what), fields.List("Deny" + what)};
  if (fields.Text("Allow" + what) == "ALL") gate.allowed.clear();
  return gate;
}

bool Has(const SlurmFields& fields, std::string_view name, std::string_view word) {
  return Lowercase(fields.Text(name)).find(word) != std::string::npos;
}

Partition ReadPartition(const SlurmFields& fields, const SlurmFields& config) {
  Partition partition;
  partition.restriction = Restriction(fields);
  partition.refuses_root = fields.Text("DisableRootJobs") == "YES";
  if (fields.Text("AllocNodes") != "ALL") partition.submit_hosts = fields.Text("AllocNodes");
  partition.max_minutes = fields.Minutes("MaxTime").value_or(kNoTimeLimit);
  partition.default_minutes = fields.Minutes("DefaultTime").value_or(partition.max_minutes);
  partition.groups = ReadGate(fields, "Groups");
  partition.accounts = ReadGate(fields, "Accounts");
  partition.qos = ReadGate(fields, "Qos");
  if (fields.Text("QoS") != "N/A") partition.own_qos = fields.Text("QoS");
  partition.whole_nodes = Has(fields, "OverSubscribe", "exclusive") ||  // before Slurm 26.05
                          Has(fields, "Exclusive", "node") || Has(fields, "Exclusive", "topo") ||
                          Has(config, "SelectType", "linear");
  partition.billing_weights = {ParseWeights(fields.Text("TRESBillingWeights")),
                               Has(config, "PriorityFlags", "max_tres"),
                               Has(config, "PriorityFlags", "max_tres_gres")};
  partition.max_cores = fields.Number("MaxCPUsPerNode", partition.max_cores);
  partition.default_memory = Memory("DefMem", fields, config);
  partition.max_memory = Memory("MaxMem", fields, config);
  const SlurmFields own(fields.Text("JobDefaults"), ",");
  const SlurmFields site(config.Text("JobDefaults"), ",");
  partition.default_cores_per_gpu = own.Number("DefCpuPerGPU", site.Number("DefCpuPerGPU"));
  partition.default_mb_per_gpu = own.Number("DefMemPerGPU", site.Number("DefMemPerGPU"));
  return partition;
}

bool InService(std::string_view state) {
  for (const std::string_view word :
       {"DOWN", "DRAIN", "FAIL", "FUTURE", "INVAL", "MAINT", "NOT_RESPONDING", "RESERVED"}) {
    for (const std::string_view flag : Split(state, "+")) {
      if (flag.starts_with(word)) return false;
    }
  }
  return true;
}

using LeavesOfNodes = std::map<std::string, std::vector<fabric::Vertex>>;

LeavesOfNodes ReadLeaves(const std::string& text, Cluster& cluster) {
  LeavesOfNodes leaves;
  const auto topology = fabric::ReadShownTopology(text);
  if (!topology) return leaves;
  cluster.topology = text;
  cluster.block_nodes = topology->block_nodes;
  for (fabric::Vertex node = 0; node < topology->nodes && topology->names.size() > topology->nodes;
       ++node) {
    leaves[topology->names[node]] = topology->Neighbours(node);
  }
  return leaves;
}

void CountNode(const SlurmFields& node, fabric::NodeGroup& group) {
  ++group.nodes;
  group.idle += node.Text("State").starts_with("IDLE") ? 1 : 0;
}

// A job gets a node's GPUs or the shares of them, whichever it asked for.
Tres HeldAlone(const Tres& node, const Tres& asked) {
  const bool shares = AmountOf(asked, "gres/shard") + AmountOf(asked, "gres/mps") > 0;
  Tres held = asked;
  for (const auto& [name, amount] : node) {
    const std::string kind = name.substr(0, name.find(':'));
    if ((kind == "gres/shard" || kind == "gres/mps") && AmountOf(asked, kind) == 0) continue;
    if ((kind == "gres/gpu" && shares) || (kind == "mem" && AmountOf(asked, kind) > 0)) continue;
    held[name] = amount;
  }
  return held;
}

}  // namespace

double Partition::Largest(std::string_view resource) const {
  double largest = 0;
  for (const Tres& node : nodes) largest = std::max(largest, AmountOf(node, resource));
  return largest;
}

std::vector<Tres> Partition::NodesFor(const Tres& asked) const {
  std::vector<Tres> fitting;
  for (const Tres& spelled : nodes) {
    Tres node;
    for (const auto& [name, amount] : spelled) node[Lowercase(name)] += amount;
    const bool fits = std::ranges::all_of(asked, [&](const auto& need) {
      return need.first == "node" || AmountOf(node, need.first) >= need.second;
    });
    if (fits) fitting.push_back(node);
  }
  return fitting;
}

Tres Partition::WholeNodeFor(const Tres& asked) const {
  std::optional<Tres> cheapest;
  for (const Tres& node : NodesFor(asked)) {
    const Tres held = HeldAlone(node, asked);
    if (!cheapest || billing_weights.Billing(held) < billing_weights.Billing(*cheapest))
      cheapest = held;
  }
  return cheapest.value_or(asked);
}

Cluster ParseCluster(std::string_view config, std::string_view partitions, std::string_view nodes,
                     const std::string& topology) {
  Cluster cluster;
  const SlurmFields settings(config, "\n");
  cluster.name = settings.Text("ClusterName");
  cluster.requeues_jobs = settings.Text("JobRequeue") != "0";
  cluster.appends_output = settings.Text("JobFileAppend") == "1";
  cluster.keeps_accounts = Has(settings, "AccountingStorageType", "slurmdbd");
  cluster.needs_association = Has(settings, "AccountingStorageEnforce", "associations");
  cluster.ignores_limits =
      cluster.keeps_accounts && !Has(settings, "AccountingStorageEnforce", "limits");
  for (const std::string_view line : Split(partitions, "\n")) {
    const SlurmFields fields(line, " ");
    const std::string name(fields.Text("PartitionName"));
    if (name.empty()) continue;
    cluster.partitions[name] = ReadPartition(fields, settings);
    if (fields.Text("Default") == "YES") cluster.default_partition = name;
  }
  cluster.has_segments = settings.Text("SLURM_VERSION") >= "24.05";
  LeavesOfNodes leaves_of = ReadLeaves(topology, cluster);
  std::map<Partition*, std::map<fabric::Vertex, fabric::NodeGroup>> leaves;
  for (const std::string_view line : Split(nodes, "\n")) {
    const SlurmFields fields(line, " ");
    if (!InService(fields.Text("State"))) continue;
    const std::uint32_t memory_mb = fields.Number("RealMemory");
    Tres node{{"cpu", fields.Number("CPUEfctv", fields.Number("CPUTot"))},
              {"mem", memory_mb - std::min(memory_mb, fields.Number("MemSpecLimit"))}};
    AddGresAsSpelled(fields.Text("Gres"), node);
    for (const std::string& name : fields.List("Partitions")) {
      const auto found = cluster.partitions.find(name);
      if (found == cluster.partitions.end()) continue;
      Partition& partition = found->second;
      partition.nodes.insert(node);
      partition.threads = std::max(partition.threads, fields.Number("ThreadsPerCore"));
      partition.full &= fields.Text("State").starts_with("ALLOCATED");
      for (const std::string& feature : fields.List("ActiveFeatures")) {
        CountNode(fields, partition.features[feature][node]);
      }
      for (const fabric::Vertex leaf : leaves_of[fields.String("NodeName")]) {
        CountNode(fields, leaves[&partition][leaf]);
      }
    }
  }
  for (const auto& [partition, groups] : leaves) {
    for (const auto& [leaf, group] : groups) partition->leaves.push_back(group);
    std::ranges::stable_sort(partition->leaves, std::greater(), &fabric::NodeGroup::nodes);
  }
  return cluster;
}

}  // namespace sadvise::slurm
