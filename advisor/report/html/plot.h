// Charts, as inline SVG. A colour is one of the page's six, by number.
#pragma once

#include <functional>

#include "advisor/report/html/markup.h"

namespace sadvise::report {

struct Axis {
  double low = 0;
  double high = 1;
  std::function<std::string(double)> say;  // labels the ticks; without it there are none
  double log_step = 0;                     // the factor between ticks; 0 for a linear axis

  // From 0 at `low` to 1 at `high`.
  double Share(double value) const;
  std::vector<double> Ticks() const;
};

// The logarithmic axis that holds `values`, of which those that are not positive are left out.
Axis LogAxis(const std::vector<double>& values, std::function<std::string(double)> say,
             double step = 10);

struct Point {
  double x = 0;
  double y = 0;
};

class Plot {
 public:
  // With no `width`, it fills the page.
  Plot(Axis x, Axis y, int height, int left_margin = 70, int width = 0);

  void Line(const std::vector<Point>& points, int colour, bool dashed = false);
  // `hint` shows under the pointer.
  void Dot(Point at, double radius, int colour, std::string_view hint);
  void Box(Point from, Point to, int colour, std::string_view hint, double opacity = 1);
  // In the left margin.
  void Label(double y, std::string_view text);
  // Below the plot.
  void Foot(double x, std::string_view text);

  // `title` is for those who cannot see it.
  Html Draw(std::string_view title) const;

 private:
  Point Pixel(Point at) const;

  Axis x_;
  Axis y_;
  int height_;
  int left_;
  int width_;
  int bottom_ = 0;
  Html marks_;
};

// The names of the colours, in order. An empty one is left out.
Html Legend(const std::vector<std::string>& names);

}  // namespace sadvise::report
