#include "advisor/report/html/plot.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/result.h"

namespace sadvise::report {
namespace {

constexpr int kWidth = 760;
constexpr int kRight = 30;
constexpr int kTop = 10;
constexpr int kBottom = 24;
constexpr int kMostTicks = 9;

Html Caption(Point at, std::string_view anchor, std::string_view text) {
  return Tag(Format(R"(text x="{:.0f}" y="{:.0f}" text-anchor="{}")", at.x, at.y, anchor), text);
}

Html GridLine(Point from, Point to) {
  return {Format(R"(<path class="grid" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", from.x, from.y, to.x,
                 to.y)};
}

}  // namespace

double Axis::Share(double value) const {
  if (!(high > low)) return 0;
  value = std::clamp(value, low, high);
  return log_step > 0 ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

std::vector<double> Axis::Ticks() const {
  std::vector<double> ticks;
  if (!say || !(high > low)) return ticks;
  if (log_step > 0) {
    const double steps = std::round(std::log(high / low) / std::log(log_step));
    const double factor = std::pow(log_step, std::ceil(steps / (kMostTicks - 1)));
    for (int i = 0; i < kMostTicks; ++i) ticks.push_back(low * std::pow(factor, i));
  } else {
    const double decade = std::pow(10, std::floor(std::log10(high - low)));
    const double count = (high - low) / decade;
    const double step = decade * (count > 5 ? 2 : count > 2 ? 1 : 0.5);
    for (int i = 0; i < kMostTicks; ++i) ticks.push_back(low + step * i);
  }
  std::erase_if(ticks, [&](double tick) { return tick > high * 1.001; });
  return ticks;
}

Axis LogAxis(const std::vector<double>& values, std::function<std::string(double)> say,
             double step) {
  std::vector<double> powers;
  for (const double value : values) {
    if (value > 0 && std::isfinite(value)) powers.push_back(std::log(value) / std::log(step));
  }
  if (powers.empty()) powers.push_back(0);
  const double lowest = std::floor(std::ranges::min(powers));
  return {std::pow(step, lowest),
          std::pow(step, std::max(std::ceil(std::ranges::max(powers)), lowest + 1)), std::move(say),
          step};
}

Plot::Plot(Axis x, Axis y, int height, int left_margin, int width)
    : x_(std::move(x)),
      y_(std::move(y)),
      height_(height),
      left_(left_margin),
      width_(width > 0 ? width : kWidth - left_margin - kRight) {
  for (const double tick : x_.Ticks()) {
    marks_ += GridLine(Pixel({tick, y_.low}), Pixel({tick, y_.high}));
    Foot(tick, x_.say(tick));
  }
  for (const double tick : y_.Ticks()) {
    marks_ += GridLine(Pixel({x_.low, tick}), Pixel({x_.high, tick}));
    Label(tick, y_.say(tick));
  }
}

Point Plot::Pixel(Point at) const {
  return {left_ + x_.Share(at.x) * width_, kTop + (1 - y_.Share(at.y)) * height_};
}

void Plot::Line(const std::vector<Point>& points, int colour, bool dashed) {
  std::string list;
  for (const Point& point : points)
    list += Format("{:.1f},{:.1f} ", Pixel(point).x, Pixel(point).y);
  marks_ += {Format(
      R"(<polyline class="c{}" fill="none" stroke="currentColor" stroke-width="2"{} points="{}"/>)",
      colour, dashed ? R"( stroke-dasharray="5 4")" : "", list)};
}

void Plot::Dot(Point at, double radius, int colour, std::string_view hint) {
  marks_ += Tag(
      Format(
          R"(circle class="c{}" fill="currentColor" opacity=".8" cx="{:.1f}" cy="{:.1f}" r="{:.1f}")",
          colour, Pixel(at).x, Pixel(at).y, radius),
      Tag("title", hint));
}

void Plot::Box(Point from, Point to, int colour, std::string_view hint, double opacity) {
  const Point a = Pixel(from);
  const Point b = Pixel(to);
  marks_ += Tag(
      Format(
          R"(rect class="c{}" fill="currentColor" opacity="{:.2f}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")",
          colour, opacity, a.x, b.y, std::max(b.x - a.x, 0.7), a.y - b.y),
      Tag("title", hint));
}

void Plot::Label(double y, std::string_view text) {
  marks_ += Caption({left_ - 8.0, Pixel({x_.low, y}).y + 4}, "end", text);
}

void Plot::Foot(double x, std::string_view text) {
  const Point foot = Pixel({x, y_.low});
  marks_ += Caption({foot.x, foot.y + 16}, "middle", text);
  bottom_ = kBottom;
}

Html Plot::Draw(std::string_view title) const {
  return Tag(Format(R"(svg role="img" aria-label="{}" viewBox="0 0 {} {}")", Text(title).markup,
                    kWidth, kTop + height_ + bottom_),
             marks_);
}

Html Legend(const std::vector<std::string>& names) {
  Html legend;
  for (std::size_t colour = 0; colour < names.size(); ++colour) {
    if (names[colour].empty()) continue;
    legend += Tag("span class=key", Tag(Format("i class=c{}", colour), "") += Text(names[colour]));
  }
  return Tag("p", legend);
}

}  // namespace sadvise::report
