#include "advisor/fabric/slurm_layout.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "advisor/fabric/hostlist.h"

namespace sadvise::fabric {
namespace {

using Vertices = std::vector<Vertex>;

class Builder {
 public:
  explicit Builder(const SlurmLayout& layout) : layout_(layout), units_(layout.units) {}

  Result<Topology> Build() && {
    if (units_.size() > kMaxSwitches) return PastLimit(units_.back(), kMaxSwitches, "entries");
    for (const SlurmUnit& unit : units_) {
      const auto [earlier, fresh] = unit_named_.emplace(unit.name, unit_named_.size());
      if (!fresh) {
        return Fail("{}: {} {} is defined twice, first at {}; keep one", unit.place,
                    Name(layout_.plugin), Excerpt(unit.name), units_[earlier->second].place);
      }
      auto members =
          layout_.plugin == SlurmPlugin::kTorus ? TorusCells(unit) : NodesOf(unit, unit.nodes);
      if (!members) return Pass(members);
      members_.push_back(std::move(*members));
    }
    topology_.nodes = topology_.names.size();
    topology_.levels.resize(topology_.nodes);
    const Result<> wired = layout_.plugin == SlurmPlugin::kTree    ? WireTree()
                           : layout_.plugin == SlurmPlugin::kBlock ? WireBlocks()
                                                                   : WireLattices();
    if (!wired) return Pass(wired);
    if (topology_.nodes == 0) {
      return Fail("{}: no nodes; give a switch, block or ring its nodes, outside a comment",
                  layout_.place);
    }
    if (!topology_.lattice) topology_.graph = Graph(topology_.names.size(), std::move(links_));
    return std::move(topology_);
  }

 private:
  static tl::unexpected<Error> PastLimit(const SlurmUnit& unit, std::size_t limit,
                                         std::string_view what) {
    return Fail("{}: past the limit of {} {}; check the ranges", unit.place, limit, what);
  }

  Result<std::vector<std::string>> Expand(const SlurmUnit& unit, const std::string& list) {
    auto names = ExpandHostlist(list);
    if (!names) return Fail("{}: {}", unit.place, names.error().message);
    expanded_ += names->size();
    if (expanded_ > kMaxLinks) return PastLimit(unit, kMaxLinks, "links");
    return names;
  }

  Result<Vertices> NodesOf(const SlurmUnit& unit, const std::string& list) {
    auto names = Expand(unit, list);
    if (!names) return Pass(names);
    Vertices nodes;
    for (std::string& name : *names) {
      const auto [entry, fresh] = node_named_.try_emplace(name, topology_.names.size());
      if (fresh) topology_.names.push_back(std::move(name));
      if (topology_.names.size() > kMaxNodes) return PastLimit(unit, kMaxNodes, "nodes");
      nodes.push_back(entry->second);
    }
    return nodes;
  }

  // The node in each cell, or kUnreachable.
  Result<Vertices> TorusCells(const SlurmUnit& unit) {
    const auto [width, depth, height] = unit.sizes;
    const double count = 1.0 * width * depth * height;
    if (count == 0) return Fail("{}: a torus needs dims of 1 or more; give x, y and z", unit.place);
    if (count > kMaxNodes || (expanded_ += count) > kMaxLinks) {
      return PastLimit(unit, kMaxNodes, "nodes");
    }
    Vertices cells(count, kUnreachable);
    const std::vector<TorusRegion> whole{{{}, unit.sizes, unit.nodes}};
    for (const auto& [at, sizes, list] : unit.regions.empty() ? whole : unit.regions) {
      const auto nodes = NodesOf(unit, list);
      if (!nodes) return Pass(nodes);
      if (at[0] + sizes[0] > width || at[1] + sizes[1] > depth || at[2] + sizes[2] > height ||
          nodes->size() > 1.0 * sizes[0] * sizes[1] * sizes[2]) {
        return Fail("{}: '{}' does not fit its place in torus {}; check dims, anchor and nodes",
                    unit.place, Excerpt(list), Excerpt(unit.name));
      }
      for (Vertex i = 0; i < nodes->size(); ++i) {
        const Vertex row =
            (at[2] + i / sizes[0] / sizes[1]) * depth + at[1] + i / sizes[0] % sizes[1];
        cells[row * width + at[0] + i % sizes[0]] = (*nodes)[i];
      }
    }
    return cells;
  }

  Vertex AddSwitch(const std::string& name, const Vertices& children) {
    const Vertex vertex = topology_.names.size();
    std::uint32_t level = 1;
    for (const Vertex child : children) {
      links_.emplace_back(child, vertex);
      level = std::max(level, topology_.levels[child] + 1);
    }
    topology_.names.push_back(name);
    topology_.levels.push_back(level);
    return vertex;
  }

  Result<> WireTree() {
    topology_.kind = "tree";
    std::vector<Vertices> children(units_.size());
    for (Vertex i = 0; i < units_.size(); ++i) {
      const SlurmUnit& unit = units_[i];
      const auto names = Expand(unit, unit.switches);
      if (!names) return Pass(names);
      if (!names->empty() && !members_[i].empty()) {
        return Fail("{}: switch {} has both nodes and switches; move its nodes to a leaf switch",
                    unit.place, Excerpt(unit.name));
      }
      for (const std::string& name : *names) {
        const auto child = unit_named_.find(name);
        if (child == unit_named_.end()) {
          return Fail("{}: switch {} has the unknown child {}; define that switch, or remove it",
                      unit.place, Excerpt(unit.name), Excerpt(name));
        }
        children[i].push_back(child->second);
        links_.emplace_back(topology_.nodes + child->second, AddedAs(i));
      }
      AddSwitch(unit.name, members_[i]);
    }
    return SetLevels(children);
  }

  Vertex AddedAs(Vertex unit) const { return topology_.nodes + unit; }

  // Depth first, on a stack of its own, since a file may chain any number of switches.
  Result<> SetLevels(const std::vector<Vertices>& children) {
    std::vector<std::size_t> done(units_.size());  // children of each switch
    std::vector<bool> open(units_.size());
    for (Vertex root = 0; root < units_.size(); ++root) {
      for (Vertices path{root}; !path.empty();) {
        const Vertex at = path.back();
        open[at] = done[at] < children[at].size();
        if (!open[at]) {
          path.pop_back();
          continue;
        }
        const Vertex child = children[at][done[at]];
        if (open[child]) return Cycle({std::ranges::find(path, child), path.end()});
        if (done[child] < children[child].size()) {
          path.push_back(child);
          continue;
        }
        std::uint32_t& level = topology_.levels[AddedAs(at)];
        level = std::max(level, topology_.levels[AddedAs(child)] + 1);
        ++done[at];
      }
    }
    return {};
  }

  tl::unexpected<Error> Cycle(const Vertices& cycle) const {
    std::string names;
    for (const Vertex unit : cycle) names += units_[unit].name + " > ";
    return Fail("{}: the switches form a cycle ({}); list only the switches below each one",
                units_[cycle.back()].place, Excerpt(names + units_[cycle[0]].name));
  }

  Result<> WireBlocks() {
    topology_.kind = "block";
    std::vector<std::uint32_t> sizes = layout_.block_sizes;
    const auto filled = std::ranges::find_if(members_, [](auto& nodes) { return !nodes.empty(); });
    if (filled == members_.end()) return {};
    if (sizes.empty()) {
      for (const std::uint32_t blocks : {1, 2, 4, 8, 16}) sizes.push_back(blocks * filled->size());
    }
    topology_.block_nodes = sizes[0];
    for (const std::uint32_t size : sizes) {
      if (size == 0 || size % sizes[0] != 0 || !std::has_single_bit(size / sizes[0])) {
        return Fail(
            "{}: block size {} is not the first size times a power of two; use 4,8,32 or such",
            layout_.block_sizes_place, size);
      }
    }
    std::ranges::sort(sizes);
    Vertices tops;
    for (Vertex i = 0; i < units_.size(); ++i)
      tops.push_back(AddSwitch(units_[i].name, members_[i]));
    for (std::size_t i = 1; i < sizes.size(); ++i) {
      const std::size_t each = sizes[i] / sizes[i - 1];
      Vertices joined;
      for (std::size_t first = 0; first < tops.size(); first += each) {
        const Vertices group(tops.begin() + first,
                             tops.begin() + std::min(first + each, tops.size()));
        const std::string name = Format("blocks-of-{}.{}", sizes[i], joined.size());
        joined.push_back(group.size() == 1 ? group[0] : AddSwitch(name, group));
      }
      tops = std::move(joined);
    }
    if (tops.size() > 1) AddSwitch("all-blocks", tops);
    return {};
  }

  Result<> WireLattices() {
    const bool rings = layout_.plugin == SlurmPlugin::kRing;
    topology_.kind = Name(layout_.plugin);
    for (std::size_t i = 0; i < units_.size(); ++i) {
      const Vertices& cells = members_[i];
      if (cells.empty()) continue;
      const auto [width, depth, height] = units_[i].sizes;
      Lattice lattice;
      for (const Vertex size : rings ? Vertices(1, cells.size()) : Vertices{height, depth, width}) {
        lattice.axes.push_back({size, LatticeAxis::Kind::kRing});
      }
      if (units_.size() == 1 && cells.size() == topology_.nodes &&
          std::ranges::count(cells, kUnreachable) == 0) {
        const std::vector<std::string> names = topology_.names;
        for (Vertex cell = 0; cell < cells.size(); ++cell)
          topology_.names[cell] = names[cells[cell]];
        topology_.lattice = lattice;
        return {};
      }
      for (Vertex cell = 0; cell < cells.size(); ++cell) {
        for (const Vertex next : lattice.Neighbours(cell)) {
          if (cells[cell] < cells[next] && cells[next] != kUnreachable) {
            links_.emplace_back(cells[cell], cells[next]);
          }
        }
      }
    }
    return {};
  }

  const SlurmLayout& layout_;
  const std::vector<SlurmUnit>& units_;
  std::unordered_map<std::string, Vertex> unit_named_;
  std::unordered_map<std::string, Vertex> node_named_;
  std::vector<Vertices> members_;  // of each unit
  std::size_t expanded_ = 0;
  std::vector<Link> links_;
  Topology topology_;
};

}  // namespace

Result<Topology> BuildTopology(const SlurmLayout& layout) { return Builder(layout).Build(); }

}  // namespace sadvise::fabric
