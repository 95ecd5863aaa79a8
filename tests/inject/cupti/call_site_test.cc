#include "profiler/inject/cupti/call_site.h"

#include <gmock/gmock.h>

#include "advisor/job_end/symbols.h"

namespace sadvise {
namespace {

std::string PlaceOf(const CallSite& site) {
  NodeSummary summary;
  summary.processes.emplace_back().observed.sites = {{.site = site}};
  job_end::Symbolise(summary);
  return summary.processes.front().observed.sites.front().site.place;
}

TEST(CallSiteNames, ComeOnlyFromTheBinaryThatRan) {
  CallSite site = inject::cupti::CurrentCallSite();
  EXPECT_THAT(PlaceOf(site), testing::HasSubstr("()"));

  for (Frame& frame : site.frames) ++frame.build_id;
  EXPECT_EQ(PlaceOf(site), "");
}

}  // namespace
}  // namespace sadvise
