// A chart, as marks between two axes. A colour is one of seven, by number. Only HTML draws charts.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace sadvise::report {

struct Axis {
  double low = 0;
  double high = 1;
  std::function<std::string(double)> label;  // of a tick; without it there are none
  double log_step = 0;                       // the factor between ticks; 0 for a linear axis

  // From 0 at `low` to 1 at `high`.
  double Share(double value) const;
  std::vector<double> Ticks() const;
};

// The logarithmic axis that holds `values`, of which those that are not positive are left out.
Axis LogAxis(const std::vector<double>& values, std::function<std::string(double)> label,
             double step = 10);

struct Point {
  double x = 0;
  double y = 0;
};

struct Line {
  std::vector<Point> points;
  int colour = 0;
  bool dashed = false;
};

struct Dot {
  Point at;
  double radius = 0;
  int colour = 0;
  std::string hint;  // shows under the pointer
};

struct Box {
  Point from;
  Point to;
  int colour = 0;
  std::string hint;
  double opacity = 1;
  bool shows_hint = false;  // inside it, as far as that fits
};

struct LeftLabel {
  double y = 0;
  std::string text;
};

struct BottomLabel {
  double x = 0;
  std::string text;
};

struct Chart {
  using Mark = std::variant<Line, Dot, Box, LeftLabel, BottomLabel>;

  std::string title;    // for those who cannot see it
  std::string caption;  // above it
  Axis x;
  Axis y;
  int height = 0;  // in pixels, as are the next two
  int left_margin = 70;
  int width = 0;                    // with 0, it fills the page
  std::vector<std::string> legend;  // the names of the colours; an empty one is left out
  std::vector<Mark> marks;

  template <typename Shape>
  void Add(Shape shape) {
    marks.emplace_back(std::move(shape));
  }
};

}  // namespace sadvise::report
