#include "advisor/policy/policy_file.h"

#include "profiler/format/machine_io.h"
#include "profiler/format/yaml_reader.h"

namespace sadvise {
namespace {

constexpr int kVersion = 1;

std::string Partition(const YamlValue& value) {
  std::string name = value.Text();
  if (name.empty() || name.find_first_of(", \t") != std::string::npos) {
    value.Refuse(Format("{} is '{}'; name one partition", value.key(), name));
  }
  return name;
}

void ReadRoute(const YamlValue& item, Policy& policy) {
  item.AllowOnly({"from", "to", "cores"});
  const Route route{Partition(item.Get("from")), Partition(item.Get("to")),
                    static_cast<std::uint32_t>(item.Get("cores").Count(1, 4096))};
  if (route.from == route.to) {
    item.Refuse(
        Format("the route leads from {} to itself; name a CPU partition in `to`", route.from));
  }
  if (policy.RouteFrom(route.from) != nullptr) {
    item.Refuse(Format("a second route from {}; keep one", route.from));
  }
  policy.routes.push_back(route);
}

void ReadPolicy(const YamlValue& root, const Path& folder, Policy& policy) {
  root.AllowOnly({"version", "objective", "min_saving", "max_slowdown", "machines", "routes"});
  Criteria& criteria = policy.criteria;
  if (const auto value = root.Find("objective")) criteria.objective = value->Word<Objective>();
  if (const auto value = root.Find("min_saving")) criteria.min_saving = value->Number(0, 0.99);
  if (const auto value = root.Find("max_slowdown")) criteria.max_slowdown = value->Number(1, 100);
  if (const auto machines = root.Find("machines")) {
    for (const YamlValue& entry : machines->Entries()) {
      const auto machine = LoadMachine(folder / entry.Text());
      if (!machine) entry.Refuse(machine.error().message);
      policy.machines[entry.key()] = *machine;
    }
  }
  if (const auto routes = root.Find("routes")) {
    for (const YamlValue& item : routes->Items()) ReadRoute(item, policy);
  }
}

}  // namespace

Result<Policy> LoadPolicy(const Path& path) {
  Policy policy;
  if (path.empty()) return policy;
  const auto read = ReadFile(path, kMaxYamlBytes).and_then([&](const std::string& text) {
    return ReadYaml(text, path.string(), kVersion,
                    [&](const YamlValue& root) { ReadPolicy(root, path.parent_path(), policy); });
  });
  if (!read) return Pass(read);
  return policy;
}

}  // namespace sadvise
