// Slurm's topology.yaml. It has no version and may list thousands of switches, so it cannot go
// through ReadYaml. Outside switches, blocks and rings, keys that a later Slurm may add are
// skipped.
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "advisor/fabric/hostlist.h"
#include "advisor/fabric/slurm_layout.h"

namespace sadvise::fabric {
namespace {

constexpr std::size_t kMaxSlurmYamlBytes = std::size_t{4}
                                           << 20;  // yaml-cpp reads about 2 MB a second
constexpr std::size_t kMaxKeys = 32;

class YamlReader {
 public:
  explicit YamlReader(const std::string& path) : path_(path) {}

  SlurmLayout Read(const YAML::Node& root, const std::string& name) {
    const YAML::Node chosen = Choose(root, name);
    SlurmLayout layout{PlaceOf(chosen)};
    constexpr auto kKinds = Names("tree", "block", "ring", "torus3d");
    constexpr auto kLists = Names("switches", "blocks", "rings", "toruses");
    for (const SlurmPlugin plugin : Enumerators<SlurmPlugin>()) {
      const auto body = Find(chosen, kKinds.at(static_cast<std::size_t>(plugin)));
      if (!body) continue;
      layout.plugin = plugin;
      layout.block_sizes_place = PlaceOf(*body);
      for (const YAML::Node& size : List(*body, "block_sizes")) {
        layout.block_sizes.push_back(Count(size));
      }
      for (const YAML::Node& unit : List(*body, kLists.at(static_cast<std::size_t>(plugin)))) {
        layout.units.push_back(ReadUnit(unit, plugin));
      }
      return layout;
    }
    Refuse(chosen, Format("topology {} is flat or of an unknown kind, and has no nodes; choose a "
                          "tree, block, ring or torus3d by its name, one of{}",
                          Excerpt(Text(chosen, "topology")), NamesIn(root)));
  }

 private:
  [[noreturn]] static void Refuse(const YAML::Node& at, const std::string& fault_and_remedy) {
    throw YAML::RepresentationException(at.Mark(), fault_and_remedy);
  }

  std::string PlaceOf(const YAML::Node& node) const {
    return Format("{}:{}", path_, node.Mark().line + 1);
  }

  static std::optional<YAML::Node> Find(const YAML::Node& map, std::string_view key) {
    if (!map.IsMap() || map.size() > kMaxKeys) {
      Refuse(map, Format("no mapping of up to {} keys here; write `{}: ...`", kMaxKeys, key));
    }
    std::optional<YAML::Node> found;
    for (const auto& entry : map) {
      if (Lowercase(entry.first.Scalar()) != key || entry.second.IsNull()) continue;
      if (found) Refuse(entry.first, Format("{} is given twice; keep one", key));
      found.emplace(entry.second);
    }
    return found;
  }

  static YAML::Node List(const YAML::Node& map, std::string_view key) {
    const YAML::Node list = Find(map, key).value_or(YAML::Node(YAML::NodeType::Sequence));
    if (!list.IsSequence()) Refuse(list, Format("{} is no list; start each item with `- `", key));
    return list;
  }

  std::string Text(const YAML::Node& map, std::string_view key) {
    const auto value = Find(map, key);
    if (!value) return "";
    if (!value->IsScalar()) {
      Refuse(*value, Format("{} needs one value; write it like node[01-04],node09", key));
    }
    if ((bytes_ += value->Scalar().size() + 1) > kMaxTopologyBytes) {
      Refuse(map,
             Format("aliases expand past the limit of {} MiB; use fewer", kMaxTopologyBytes >> 20));
    }
    return std::string(Trim(value->Scalar()));
  }

  static std::uint32_t Count(const YAML::Node& value) {
    const auto count = ParseNumber<std::uint32_t>(Trim(value.Scalar()));
    if (!count || *count > kMaxNodes) {
      Refuse(value, Format("'{}' is no size; use a whole number up to {}", Excerpt(value.Scalar()),
                           kMaxNodes));
    }
    return *count;
  }

  static Triple ReadTriple(const YAML::Node& map, std::string_view key) {
    Triple triple{};
    const auto value = Find(map, key);
    for (std::size_t i = 0; value && i < triple.size(); ++i) {
      if (const auto count = Find(*value, Names("x", "y", "z").at(i))) triple.at(i) = Count(*count);
    }
    return triple;
  }

  std::string NamesIn(const YAML::Node& root) {
    std::string names;
    for (const YAML::Node& topology : root) names += " " + Text(topology, "topology");
    return Excerpt(names);
  }

  YAML::Node Choose(const YAML::Node& root, const std::string& name) {
    if (!root.IsSequence() || root.size() == 0) {
      Refuse(root, "no topologies, and so no nodes; start each with `- topology: NAME`");
    }
    for (const YAML::Node& topology : root) {
      const auto is_default = Find(topology, "cluster_default");
      if (name.empty() ? is_default && is_default->as<bool>()
                       : Text(topology, "topology") == name) {
        return topology;
      }
    }
    if (name.empty()) return root[0];
    Refuse(root, Format("no topology is called {}; use one of{}", Excerpt(name), NamesIn(root)));
  }

  SlurmUnit ReadUnit(const YAML::Node& node, SlurmPlugin plugin) {
    const std::string_view name_key = plugin == SlurmPlugin::kTorus ? "name" : Name(plugin);
    SlurmUnit unit{PlaceOf(node), Text(node, name_key), Text(node, "nodes"), Text(node, "children"),
                   ReadTriple(node, "dims")};
    if (unit.name.empty())
      Refuse(node, Format("a {} has no name; add `{}:`", Name(plugin), name_key));
    for (const auto& entry : node) {
      const std::string key = Lowercase(entry.first.Scalar());
      if (plugin != SlurmPlugin::kTorus && key != name_key && key != "nodes" &&
          key != "link_speed" && (key != "children" || plugin != SlurmPlugin::kTree)) {
        Refuse(entry.first,
               Format("unknown key '{}'; use nodes, or on a switch children", Excerpt(key)));
      }
    }
    for (const YAML::Node& region : List(node, "regions")) {
      if (++regions_ > kMaxSwitches) {
        Refuse(region, Format("past the limit of {} regions; use fewer", kMaxSwitches));
      }
      unit.regions.push_back(
          {ReadTriple(region, "anchor"), ReadTriple(region, "dims"), Text(region, "nodes")});
    }
    return unit;
  }

  const std::string& path_;
  std::size_t bytes_ = 0;
  std::size_t regions_ = 0;
};

}  // namespace

Result<SlurmLayout> ReadSlurmYaml(const std::string& text, const std::string& path,
                                  const std::string& name) {
  if (text.size() > kMaxSlurmYamlBytes) {
    return Fail("{}: past the limit of {} MiB of YAML; use hostlist ranges", path,
                kMaxSlurmYamlBytes >> 20);
  }
  try {
    return YamlReader(path).Read(YAML::Load(text), name);
  } catch (const YAML::DeepRecursion& error) {
    return Fail("{}:{}: nested over {} levels deep; flatten it", path, error.mark.line + 1,
                error.depth());
  } catch (const YAML::ParserException& error) {
    return Fail("{}:{}: {}; mend the YAML there, and indent with spaces", path, error.mark.line + 1,
                error.msg);
  } catch (const YAML::BadConversion& error) {
    return Fail("{}:{}: neither true nor false; use one of them", path, error.mark.line + 1);
  } catch (const YAML::Exception& error) {
    return Fail("{}:{}: {}", path, error.mark.line + 1, error.msg);
  }
}

}  // namespace sadvise::fabric
