// What users read, compared with the files in expected/. After a change that was meant,
// `scripts/rewrite-goldens` writes those again, and `git diff` shows what it did.
#include "tests/support/golden.h"

#include <gmock/gmock.h>

#include "advisor/fleet/aggregator.h"
#include "advisor/fleet/gather.h"
#include "advisor/history/audit.h"
#include "advisor/history/index.h"
#include "tests/advisor/site.h"
#include "tests/support/released.h"

namespace sadvise {
namespace {

// The last digits of a logarithm depend on the processor.
std::string WithShorterDecimals(const std::string& text) {
  constexpr int kMostDecimals = 8;
  std::string shorter;
  int decimals = -1;
  for (const char letter : text) {
    const bool digit = letter >= '0' && letter <= '9';
    decimals = letter == '.' ? 0 : digit && decimals >= 0 ? decimals + 1 : -1;
    if (decimals <= kMostDecimals) shorter += letter;
  }
  return shorter;
}

void ExpectGolden(const std::string& name, const std::string& output) {
  const std::string text = WithShorterDecimals(output);
  const Path file = GoldenFolder() / name;
  if (RewritingGoldens()) {
    ASSERT_TRUE(WriteFile(file, text, 0644));
  }
  EXPECT_EQ(text, TextOf(file)) << name << " differs; see scripts/rewrite-goldens";
}

// With no site's settings, and times as in Greenwich.
std::string Output(const std::string& arguments) {
  const Scratch scratch;
  const Path settings = scratch.Write("sadvise.conf", "version = 1\n");
  const Ran ran =
      scratch.Shell(Format("TZ=UTC SADVISE_CONF={} sadvise {}", settings.string(), arguments));
  EXPECT_EQ(ran.exit_code, 0) << ran;
  return ran.out;
}

TEST(GoldenFiles, ReportsOnRecordedRuns) {
  for (const char* run : {"array_add", "matrix_product", "nccl_pair", "openmp", "train"}) {
    const std::string report = "report " + Quoted(Fixture(Format("{}.json", run)));
    ExpectGolden(Format("{}.brief.txt", run), Output(report + " --brief"));
    ExpectGolden(Format("{}.txt", run), Output(report));
    ExpectGolden(Format("{}.json", run), Output(report + " --format json"));
    ExpectGolden(Format("{}.html", run), Output(report + " --format html"));
  }
}

TEST(GoldenFiles, BriefReportsOnTheSuite) {
  std::string all;
  for (const Path& run : ListFolder(Fixture("suite"))) {
    if (run.extension() != ".json" || run.stem() == "truth") continue;
    all += Format("== {}\n{}", run.stem().string(), Output("report --brief " + Quoted(run)));
  }
  ExpectGolden("suite.brief.txt", all);
}

TEST(GoldenFiles, Decisions) {
  const auto with_cpu_run = [](record::Outcome outcome, record::Proof proof) {
    return [=](Scene& scene) {
      scene.now.records.push_back({.job = 42,
                                   .way = ExecutionPath::kCpu,
                                   .outcome = outcome,
                                   .measured = Taking(30),
                                   .ending = {.check = {proof, "(the reason)"}}});
    };
  };
  const std::vector<std::pair<const char*, std::function<void(Scene&)>>> cases{
      {"first run", [](Scene& scene) { scene.now.records.clear(); }},
      {"trial on CPUs", [](Scene& /*scene*/) {}},
      {"batch trial", [](Scene& scene) { scene.request.options["offload-paths"] = "batch"; }},
      {"no path", [](Scene& scene) { scene.request.options.erase("offload-paths"); }},
      {"named", [](Scene& scene) { scene.request.options["offload"] = "cpu"; }},
      {"advice only", [](Scene& scene) { scene.request.options["offload"] = "advise"; }},
      {"trial under way", [](Scene& scene) { scene.now.trial_under_way = true; }},
      {"large array", [](Scene& scene) { scene.request.array = "1-500"; }},
      {"tied to nodes", [](Scene& scene) { scene.request.ties = {"--nodelist"}; }},
      {"no way back", [](Scene& scene) { scene.request.no_requeue = true; }},
      {"shadow",
       [](Scene& scene) { scene.policy.otherwise.stage = policy::RolloutStage::kShadow; }},
      {"settled", with_cpu_run(record::Outcome::kCompleted, record::Proof::kSame)},
      {"failed", with_cpu_run(record::Outcome::kFailed, record::Proof::kUnchecked)},
      {"fell short", with_cpu_run(record::Outcome::kFailed, record::Proof::kLess)},
      {"unproven", with_cpu_run(record::Outcome::kUnproven, record::Proof::kUnclear)}};
  std::string all;
  for (const auto& [name, change] : cases) {
    Scene scene;
    change(scene);
    all += Format("== {}\n{}\n", name,
                  Trim(ToJson(history::AuditedDecisionOf(scene.Job(), scene.Decided()))));
  }
  ExpectGolden("decisions.txt", all);
}

TEST(GoldenFiles, FleetOfTheFirstReleasesJobs) {
  if (getuid() != 0) GTEST_SKIP() << "the views name the jobs' owner, who must be root";
  setenv("TZ", "UTC", 1);
  const Scratch scratch;
  const SiteConfig site = LoadSiteConfig(CopyReleasedSite(scratch)).value();
  ASSERT_TRUE(history::Index::Open(site.index));
  constexpr fleet::Period kTheirDay{1'798'610'000, 1};
  fleet::FleetAggregator aggregator(kTheirDay, 10);
  ASSERT_TRUE(fleet::GatherRuns(site, kTheirDay,
                                [&](fleet::UserRuns user) { aggregator.Add(std::move(user)); }));
  const fleet::Fleet fleet = std::move(aggregator).Finish();
  ExpectGolden("fleet.txt", fleet::FleetText(fleet));
  ExpectGolden("fleet.json", fleet::FleetJson(fleet));
  ExpectGolden("fleet.csv", fleet::FleetCsv(fleet));
  ExpectGolden("fleet.html", fleet::FleetHtml(fleet));
  ExpectGolden("fleet.prom", fleet::FleetPrometheus(fleet));
}

}  // namespace
}  // namespace sadvise
