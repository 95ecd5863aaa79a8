#include "advisor/fabric/picture.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace sadvise::fabric {
namespace {

constexpr Vertex kMaxNodesOneByOne = 256;
constexpr std::size_t kMaxShownVertices = 8192;
constexpr std::size_t kMaxShownLinks = 131072;
constexpr double kLetterWidth = 6.2;  // of 10-pixel monospace

struct Sketch {
  std::vector<Vertex> shown;
  std::vector<std::string> labels;  // of each vertex; empty if it is not shown
  std::vector<Link> links;
  std::set<Link> path;
};

struct Point {
  double x = 0;
  double y = 0;
};

Result<Sketch> SketchOf(const Topology& topology, const std::vector<Vertex>& path) {
  Sketch sketch{.labels = topology.names};
  for (std::size_t i = 1; i < path.size(); ++i)
    sketch.path.insert(std::minmax(path[i - 1], path[i]));
  std::vector<Vertex> folded(topology.names.size());
  std::uint64_t links = topology.Links();
  if (!topology.lattice && topology.nodes > kMaxNodesOneByOne) {
    for (Vertex node = 0; node < topology.nodes; ++node) {
      const Vertex anchor = topology.graph.Anchor(node);
      if (anchor == node || (!path.empty() && (node == path[0] || node == path.back()))) continue;
      sketch.labels[node].clear();
      ++folded[anchor];
      --links;
    }
  }
  for (Vertex vertex = 0; vertex < folded.size(); ++vertex) {
    if (folded[vertex] > 0) sketch.labels[vertex] += Format(" +{}", folded[vertex]);
    if (!sketch.labels[vertex].empty()) sketch.shown.push_back(vertex);
  }
  if (sketch.shown.size() > kMaxShownVertices || links > kMaxShownLinks) {
    return Fail("the picture would pass the limit of {} vertices or {} links; draw a smaller part",
                kMaxShownVertices, kMaxShownLinks);
  }
  for (const Vertex vertex : sketch.shown) {
    for (const Vertex next : topology.Neighbours(vertex)) {
      if (vertex < next && !sketch.labels[next].empty()) sketch.links.emplace_back(vertex, next);
    }
  }
  return sketch;
}

// Character references are read by both XML and Graphviz. Host names are ASCII.
std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter < ' ' || letter > '~') {
      escaped += '?';
    } else if (letter == '\\') {
      escaped += "&#8726;";  // a look-alike: Graphviz reads even &#92; as an escape
    } else if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      escaped += Format("&#{};", static_cast<int>(letter));
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

// A row for each level, with each switch near the mean of what hangs from it.
void LayInRows(const Topology& topology, const Sketch& sketch, double gap, std::vector<Point>& at) {
  std::vector<std::vector<Vertex>> rows(std::ranges::max(topology.levels) + 1);
  for (const Vertex vertex : sketch.shown) rows[topology.levels[vertex]].push_back(vertex);
  const std::vector<Vertex> order = NodesInTreeOrder(topology);
  std::vector<double> place(at.size());
  for (std::size_t i = 0; i < order.size(); ++i) place[order[i]] = i;
  const double width = gap * std::ranges::max(rows, {}, &std::vector<Vertex>::size).size();
  for (std::size_t level = 0; level < rows.size(); ++level) {
    auto& row = rows[level];
    for (const Vertex vertex : row) {
      double count = 0;
      for (const Vertex below : topology.graph.Neighbours(vertex)) {
        if (topology.levels[below] < level)
          place[vertex] += (place[below] - place[vertex]) / ++count;
      }
    }
    std::ranges::stable_sort(row, {}, [&](Vertex vertex) { return place[vertex]; });
    for (std::size_t i = 0; i < row.size(); ++i) {
      at[row[i]] = {(i + 0.5) * width / row.size(), -std::max(90.0, width / 40) * level};
    }
  }
}

// Axes run across and down by turns, each around copies of those after it.
void LayInGrid(const Lattice& lattice, double gap, std::vector<Point>& at) {
  for (Vertex cell = 0; cell < at.size(); ++cell) {
    const auto coordinates = lattice.Coordinates(cell);
    Point step{gap, std::max(gap, 48.0)};
    for (std::size_t i = coordinates.size(), turn = 0; i-- > 0; ++turn) {
      double Point::*along = turn % 2 == 0 ? &Point::x : &Point::y;
      at[cell].*along += coordinates[i] * step.*along;
      step.*along *= lattice.axes[i].size + 0.5;
    }
  }
}

void LayInCircle(const Topology& topology, const Sketch& sketch, double gap,
                 std::vector<Point>& at) {
  const std::size_t first = topology.kind == "star" ? 1 : 0;
  const double count = sketch.shown.size() - first;
  const double radius = gap * std::max(1.5, count / (2 * std::numbers::pi));
  for (std::size_t i = first; i < sketch.shown.size(); ++i) {
    const double angle = 2 * std::numbers::pi * (i - first) / count;
    at[sketch.shown[i]] = {radius * std::sin(angle), -radius * std::cos(angle)};
  }
}

}  // namespace

Result<std::string> DrawSvg(const Topology& topology, const std::vector<Vertex>& path) {
  const auto sketch = SketchOf(topology, path);
  if (!sketch) return Pass(sketch);
  const double gap =
      28 + kLetterWidth * std::ranges::max(sketch->labels, {}, &std::string::size).size();
  const bool grid = topology.lattice && topology.lattice->axes.size() > 1;
  const bool rows = topology.names.size() > topology.nodes;
  std::vector<Point> at(topology.names.size());
  if (grid) LayInGrid(*topology.lattice, gap, at);
  if (rows) LayInRows(topology, *sketch, gap, at);
  if (!grid && !rows) LayInCircle(topology, *sketch, gap, at);

  std::string body;
  for (const Link& link : sketch->links) {
    const Point a = at[link.first];
    const Point b = at[link.second];
    // A link that would run through other vertices bows around them.
    const double length = std::hypot(b.x - a.x, b.y - a.y);
    const bool bows = (grid || (rows && a.y == b.y)) && length > std::max(gap, 48.0) + 1;
    const double bow = bows ? std::min(0.25, gap / length) : 0;
    body += Format(
        "<path d=\"M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}\" fill=\"none\" {}/>\n", a.x, a.y,
        (a.x + b.x) / 2 + bow * (b.y - a.y), (a.y + b.y) / 2 - bow * (b.x - a.x), b.x, b.y,
        sketch->path.contains(link) ? R"(stroke="#d33" stroke-width="3")" : R"(stroke="#999")");
  }
  for (const Vertex vertex : sketch->shown) {
    const auto [x, y] = at[vertex];
    const double width = 10 + kLetterWidth * sketch->labels[vertex].size();
    body += Format(
        "<rect x=\"{:.0f}\" y=\"{:.0f}\" width=\"{:.0f}\" height=\"18\" {} stroke=\"#333\"/>"
        "<text x=\"{:.0f}\" y=\"{:.0f}\">{}</text>\n",
        x - width / 2, y - 9, width,
        vertex < topology.nodes ? R"(rx="9" fill="#def")" : R"(fill="#fec")", x, y + 3.5,
        Escaped(sketch->labels[vertex]));
  }
  const auto [left, right] = std::ranges::minmax(at, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(at, {}, &Point::y);
  return Format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{0:.0f} {1:.0f} {2:.0f} {3:.0f}\" "
      "width=\"{2:.0f}\" height=\"{3:.0f}\" style=\"background:white\" "
      "font-family=\"monospace\" font-size=\"10\" text-anchor=\"middle\">\n{4}</svg>\n",
      left.x - gap, top.y - gap, right.x - left.x + 2 * gap, bottom.y - top.y + 2 * gap, body);
}

Result<std::string> DrawDot(const Topology& topology, const std::vector<Vertex>& path) {
  const auto sketch = SketchOf(topology, path);
  if (!sketch) return Pass(sketch);
  std::string dot = "graph topology {\n  rankdir=BT;\n";
  for (const Vertex vertex : sketch->shown) {
    dot += Format("  v{} [label=\"{}\"{}];\n", vertex, Escaped(sketch->labels[vertex]),
                  vertex < topology.nodes ? "" : ", shape=box");
  }
  for (Link link : sketch->links) {
    const char* style = sketch->path.contains(link) ? " [color=red, penwidth=3]" : "";
    if (topology.levels[link.first] > topology.levels[link.second])
      std::swap(link.first, link.second);
    dot += Format("  v{} -- v{}{};\n", link.first, link.second, style);
  }
  return dot + "}\n";
}

}  // namespace sadvise::fabric
