#include "advisor/report/html/markup.h"

#include "common/base/result.h"
#include "common/base/text.h"

namespace sadvise::report {
namespace {

constexpr std::string_view kStyle = R"css(
:root{color-scheme:light dark;--ink:#1c2430;--soft:#596575;--rule:#d8dde4;--paper:#fff;
--c0:#1f6fc4;--c1:#d4620f;--c2:#8250c8;--c3:#138a6b;--c4:#8893a1;--c5:#c23a68;--c6:#9a7b00}
@media(prefers-color-scheme:dark){:root{--ink:#e4e9f0;--soft:#a0abba;--rule:#39424f;--paper:#161b22;
--c0:#5aa5f5;--c1:#f2954a;--c2:#b693f0;--c3:#43c6a2;--c4:#7d8896;--c5:#f07aa1;--c6:#d9bb45}}
body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper);max-width:760px;
margin:2em auto;padding:0 1em;overflow-wrap:anywhere}
h1{font-size:1.5em;margin:0}h2{font-size:1.1em;margin:2em 0 .5em}h3{font-size:1em}li{margin:.4em 0}
table{border-collapse:collapse;width:100%;margin:.5em 0}
th{color:var(--soft);font-weight:400}th,td{text-align:left;padding:.2em .5em;border-bottom:1px solid var(--rule)}
.n{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}
.part{padding-left:1.5em}.soft{color:var(--soft)}.whole{display:inline-block}.key{margin-right:1.2em;display:inline-block}
.key i{display:inline-block;width:.8em;height:.8em;margin-right:.35em;background:currentColor}
svg{width:100%;display:block}svg text{fill:var(--soft);font-size:12px}.grid{stroke:var(--rule)}
.c0{color:var(--c0)}.c1{color:var(--c1)}.c2{color:var(--c2)}.c3{color:var(--c3)}
.c4{color:var(--c4)}.c5{color:var(--c5)}.c6{color:var(--c6)}
svg .on{fill:var(--ink);font-family:monospace;pointer-events:none}
)css";

}  // namespace

Html Text(std::string_view text) {
  Html html;
  for (const char letter : Printable(text)) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    html.markup += special ? Format("&#{};", int{letter}) : std::string(1, letter);
  }
  return html;
}

Html Tag(std::string_view opening, const Html& content) {
  return {Format("<{}>{}</{}>", opening, content.markup, opening.substr(0, opening.find(' ')))};
}

std::string Page(std::string_view title, const Html& body) {
  return Format(
      "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
      "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
      "'unsafe-inline'\">\n"
      "{}\n<style>{}</style>\n{}</html>\n",
      Tag("title", title).markup, kStyle, Tag("body", body).markup);
}

}  // namespace sadvise::report
