#include "advisor/job_end/source_lines.h"

#include <gmock/gmock.h>

#include "advisor/model/finding_rules.h"
#include "advisor/report/report.h"
#include "common/base/clock.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::Not;

class SourceLines : public testing::Test {
 protected:
  assess::Assessment Quoting(const Path& file, std::uint64_t start_unix_ns = UnixNs()) {
    assess::Assessment assessment{
        .run = {.start_unix_ns = start_unix_ns, .end_unix_ns = start_unix_ns}};
    assessment.run.host_profile.frames = {{"main", file, 3}};
    assessment.conclusion.findings = {
        {model::kHostWork, 1, "It waits", file.filename().string() + ":3", "Mend it."}};
    job_end::QuoteSourceLines(assessment);
    return assessment;
  }

  Scratch scratch_;
  const std::string text_ =
      "\xef\xbb\xbfimport x\r\n\r\n\ttotal += loss.item()  # \x1b[2J\r\nrest\r\n";
};

TEST_F(SourceLines, AreShownInTheBriefReportAlone) {
  const assess::Assessment assessment = Quoting(scratch_.Write("a.py", text_));
  EXPECT_THAT(report::BriefText(assessment),
              HasSubstr("a.py:3\n      total += loss.item()  # ?[2J\n"));
  EXPECT_THAT(report::FullText(assessment) + report::ReportJson(assessment),
              Not(HasSubstr("loss")));
}

TEST_F(SourceLines, AreNotReadFromOtherFilesNorFromThoseThatChanged) {
  const Path secret = scratch_.Write("id_rsa", text_);
  std::filesystem::create_symlink(secret, scratch_.path() / "link.py");
  for (const assess::Assessment& assessment :
       {Quoting(secret), Quoting(scratch_.path() / "link.py"),
        Quoting(scratch_.Write("a.py", text_), 1)})
    EXPECT_THAT(report::BriefText(assessment), Not(HasSubstr("loss")));
}

TEST_F(SourceLines, TellWhichLinesWaitForTheGpu) {
  const Path file = scratch_.Write("a.py", text_);
  HostProfile profile{.start_unix_ns = UnixNs(),
                      .frames = {{"f", file, 3}, {"f", file, 4}, {"f", file, 99}}};
  job_end::MarkGpuCalls(profile);
  EXPECT_TRUE(profile.frames[0].calls_gpu);
  EXPECT_FALSE(profile.frames[1].calls_gpu || profile.frames[2].calls_gpu);
}

}  // namespace
}  // namespace sadvise
