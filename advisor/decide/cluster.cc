#include "advisor/decide/cluster.h"

#include <array>

#include "profiler/format/result.h"
#include "profiler/format/text.h"

namespace sadvise {
namespace {

class Fields {
 public:
  // Of `Name=value` pieces between `separators`. The first of a name counts: free text comes last.
  Fields(std::string_view text, std::string_view separators) {
    for (const std::string_view piece : Split(text, separators)) {
      const std::size_t equals = piece.find('=');
      if (equals != piece.npos)
        fields_.emplace(Trim(piece.substr(0, equals)), Trim(piece.substr(equals + 1)));
    }
  }

  std::string_view Text(std::string_view name) const {
    const auto found = fields_.find(name);
    return found != fields_.end() ? found->second : "";
  }
  std::uint32_t Number(std::string_view name, std::uint32_t otherwise = 0) const {
    return ParseNumber<std::uint32_t>(Text(name)).value_or(otherwise);
  }

 private:
  std::map<std::string_view, std::string_view> fields_;
};

// "[days-]hours:minutes:seconds"; `otherwise` for NONE and UNLIMITED.
std::uint32_t Minutes(std::string_view text, std::uint32_t otherwise) {
  const auto parts = Split(text, "-:");
  if (parts.size() < 3) return otherwise;
  const auto from_end = [&](std::size_t back) {
    return back < parts.size()
               ? ParseNumber<std::uint32_t>(parts[parts.size() - 1 - back]).value_or(0)
               : 0;
  };
  return (from_end(3) * 24 + from_end(2)) * 60 + from_end(1);
}

MemoryRule Memory(const std::string& prefix, const Fields& own, const Fields& config) {
  for (const Fields* fields : {&own, &config}) {
    const MemoryRule rule{fields->Number(prefix + "PerNode"), fields->Number(prefix + "PerCPU")};
    if (rule.Megabytes(1) > 0) return rule;
  }
  return {};
}

std::string Restriction(const Fields& fields) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kOpen{
      {{"State", "UP"},
       {"AllowGroups", "ALL"},
       {"AllowAccounts", "ALL"},
       {"DenyAccounts", ""},
       {"AllowQos", "ALL"},
       {"DenyQos", ""},
       {"AllocNodes", "ALL"},
       {"QoS", "N/A"},
       {"RootOnly", "NO"},
       {"ReqResv", "NO"},
       {"DisableRootJobs", "NO"}}};
  for (const auto& [name, open] : kOpen) {
    const std::string_view value = fields.Text(name);
    if (!value.empty() && value != open) return Format("{}={}", name, value);
  }
  return fields.Number("MinNodes") > 1 ? Format("MinNodes={}", fields.Text("MinNodes")) : "";
}

Partition ReadPartition(const Fields& fields, const Fields& config) {
  Partition partition;
  partition.restriction = Restriction(fields);
  partition.max_minutes = Minutes(fields.Text("MaxTime"), kNoTimeLimit);
  partition.default_minutes = Minutes(fields.Text("DefaultTime"), partition.max_minutes);
  partition.max_cores = fields.Number("MaxCPUsPerNode", partition.max_cores);
  partition.default_memory = Memory("DefMem", fields, config);
  partition.max_memory = Memory("MaxMem", fields, config);
  const Fields own(fields.Text("JobDefaults"), ",");
  const Fields site(config.Text("JobDefaults"), ",");
  partition.default_cores_per_gpu = own.Number("DefCpuPerGPU", site.Number("DefCpuPerGPU"));
  partition.default_mb_per_gpu = own.Number("DefMemPerGPU", site.Number("DefMemPerGPU"));
  return partition;
}

bool InService(std::string_view state) {
  for (const std::string_view word :
       {"DOWN", "DRAIN", "FAIL", "FUTURE", "INVAL", "NOT_RESPONDING"}) {
    for (const std::string_view flag : Split(state, "+")) {
      if (flag.starts_with(word)) return false;
    }
  }
  return true;
}

}  // namespace

Cluster ParseCluster(std::string_view config, std::string_view partitions, std::string_view nodes) {
  Cluster cluster;
  const Fields settings(config, "\n");
  for (const std::string_view line : Split(partitions, "\n")) {
    const Fields fields(line, " ");
    const std::string name(fields.Text("PartitionName"));
    if (name.empty()) continue;
    cluster.partitions[name] = ReadPartition(fields, settings);
    if (fields.Text("Default") == "YES") cluster.default_partition = name;
  }
  for (const std::string_view line : Split(nodes, "\n")) {
    const Fields fields(line, " ");
    if (!InService(fields.Text("State"))) continue;
    const std::uint32_t memory_mb = fields.Number("RealMemory");
    const NodeSize size{fields.Number("CPUEfctv", fields.Number("CPUTot")),
                        memory_mb - std::min(memory_mb, fields.Number("MemSpecLimit"))};
    for (const std::string_view name : Split(fields.Text("Partitions"), ",")) {
      const auto partition = cluster.partitions.find(std::string(name));
      if (partition != cluster.partitions.end()) partition->second.nodes.push_back(size);
    }
  }
  return cluster;
}

}  // namespace sadvise
