#include "advisor/report/html/svg.h"

#include <algorithm>

#include "common/base/result.h"
#include "common/base/text.h"

namespace sadvise::report {
namespace {

// In pixels.
constexpr int kWidth = 760;
constexpr int kRight = 30;
constexpr int kTop = 10;
constexpr int kBottom = 24;
constexpr double kLetterWidth = 7.3;

Point Pixel(const Chart& chart, Point at) {
  const int width = chart.width > 0 ? chart.width : kWidth - chart.left_margin - kRight;
  return {chart.left_margin + chart.x.Share(at.x) * width,
          kTop + (1 - chart.y.Share(at.y)) * chart.height};
}

Html TextAt(Point at, std::string_view anchor, std::string_view text) {
  return Tag(Format(R"(text x="{:.0f}" y="{:.0f}" text-anchor="{}")", at.x, at.y, anchor), text);
}

Html GridLine(Point from, Point to) {
  return {Format(R"(<path class="grid" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", from.x, from.y, to.x,
                 to.y)};
}

Html DrawMark(const Chart& chart, const Line& line) {
  std::string list;
  for (const Point& point : line.points)
    list += Format("{:.1f},{:.1f} ", Pixel(chart, point).x, Pixel(chart, point).y);
  return {Format(
      R"(<polyline class="c{}" fill="none" stroke="currentColor" stroke-width="2"{} points="{}"/>)",
      line.colour, line.dashed ? R"( stroke-dasharray="5 4")" : "", list)};
}

Html DrawMark(const Chart& chart, const Dot& dot) {
  const Point at = Pixel(chart, dot.at);
  return Tag(Format(R"(circle class="c{}" fill="currentColor" opacity=".8" )"
                    R"(cx="{:.1f}" cy="{:.1f}" r="{:.1f}")",
                    dot.colour, at.x, at.y, dot.radius),
             Tag("title", dot.hint));
}

Html DrawMark(const Chart& chart, const Box& box) {
  const Point a = Pixel(chart, box.from);
  const Point b = Pixel(chart, box.to);
  Html html = Tag(Format(R"(rect class="c{}" fill="currentColor" opacity="{:.2f}" )"
                         R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")",
                         box.colour, box.opacity, a.x, b.y, std::max(b.x - a.x, 0.7), a.y - b.y),
                  Tag("title", box.hint));
  const auto letters = static_cast<std::size_t>(std::max(0.0, b.x - a.x - 6) / kLetterWidth);
  if (!box.shows_hint || letters < 4) return html;
  return html +=
         Tag(Format(R"(text class="on" x="{:.0f}" y="{:.0f}")", a.x + 3, (a.y + b.y) / 2 + 4),
             CutText(box.hint, letters));
}

Html DrawMark(const Chart& chart, const LeftLabel& label) {
  return TextAt({chart.left_margin - 8.0, Pixel(chart, {chart.x.low, label.y}).y + 4}, "end",
                label.text);
}

Html DrawMark(const Chart& chart, const BottomLabel& label) {
  const Point foot = Pixel(chart, {label.x, chart.y.low});
  return TextAt({foot.x, foot.y + 16}, "middle", label.text);
}

Html DrawAxes(const Chart& chart) {
  Html axes;
  for (const double tick : chart.x.Ticks()) {
    axes += GridLine(Pixel(chart, {tick, chart.y.low}), Pixel(chart, {tick, chart.y.high}));
    axes += DrawMark(chart, BottomLabel{tick, chart.x.label(tick)});
  }
  for (const double tick : chart.y.Ticks()) {
    axes += GridLine(Pixel(chart, {chart.x.low, tick}), Pixel(chart, {chart.x.high, tick}));
    axes += DrawMark(chart, LeftLabel{tick, chart.y.label(tick)});
  }
  return axes;
}

Html Legend(const std::vector<std::string>& names) {
  Html legend;
  for (std::size_t colour = 0; colour < names.size(); ++colour) {
    if (names[colour].empty()) continue;
    legend += Tag("span class=key", Tag(Format("i class=c{}", colour), "") += Text(names[colour]));
  }
  return names.empty() ? legend : Tag("p", legend);
}

}  // namespace

Html Draw(const Chart& chart) {
  Html marks = DrawAxes(chart);
  bool labelled_below = !chart.x.Ticks().empty();
  for (const Chart::Mark& mark : chart.marks) {
    marks += std::visit([&](const auto& one) { return DrawMark(chart, one); }, mark);
    labelled_below |= std::holds_alternative<BottomLabel>(mark);
  }
  Html html = chart.caption.empty() ? Html{} : Tag("p class=soft", chart.caption);
  html +=
      Tag(Format(R"(svg role="img" aria-label="{}" viewBox="0 0 {} {}")", Text(chart.title).markup,
                 kWidth, kTop + chart.height + (labelled_below ? kBottom : 0)),
          marks);
  return html += Legend(chart.legend);
}

}  // namespace sadvise::report
