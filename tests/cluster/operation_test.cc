// What an administrator sets and sees, and what keeps users apart.
#include "tests/cluster/site.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kAuto = "-G1 --offload=auto --offload-paths=cpu";

std::string As(const char* user, const std::string& command) {
  return Format("setpriv --reuid={0} --regid={0} --clear-groups bash -c {1}", user,
                Quoted(command));
}

TEST_F(SiteTest, ADefaultWatchesAJobWithoutAWordAndItsStageSetsHowFar) {
  SetRules(R"(stage: apply
default: auto
rules:
  - {name: dark, match: {name: dark}, stage: shadow}
  - {name: none, match: {name: none, user: '*'}, stage: off})");
  const Job plain = RunJob("-G1 --export=NONE", "srun /usr/bin/printenv SADVISE_TRACE");
  EXPECT_EQ(plain.message, "");
  EXPECT_EQ(plain.output, "sampled\n");
  EXPECT_EQ(ReportOn(plain).at("job"), std::stoi(plain.id));
  EXPECT_EQ(RunJob("-G1 --offload=off", "true").output, "");
  EXPECT_EQ(RunJob("-G1 -J none --offload=advise", "true").output, "");

  const std::string options = "-G1 --offload-paths=cpu";
  EXPECT_EQ(RunSlowly(options + " -J dark", "true").output, "");
  EXPECT_EQ(RunJob(options + " -J dark", "exit 0").Field("Partition"), "gpu");
  EXPECT_EQ(Submit(options + " -H -J dark", "true").choice, "none");
  EXPECT_THAT(InCluster(Format("cat {}/audit/*", SiteFile("state").string())).out,
              HasSubstr(R"("shadowed":"cpu")"));
  const Job moved = RunJob(options, "true");
  EXPECT_EQ(moved.message + moved.Field("Partition"), "cpu");
}

TEST_F(SiteTest, ExplainReplayHistoryAndForgetTellTheSameStory) {
  SetRules("rules: [{name: early, match: {name: 'heat*'}, stage: advise}]");
  const std::string options = Format("{} -J $'heat\\e[2J'", kAuto);
  const std::string script = "true story";  // a key of its own, as trials outlive a test
  const Job first = RunSlowly(options, script);
  const Job second = Submit(options + " -H", script);
  const std::string key =
      record::ParseRunRecord(TextOf(RecordFile(first).replace_extension("slow.json")), "")
          .value()
          .identity.key;
  const auto explained = [&](const char* more) {
    return InCluster(Format("sadvise policy explain -- {} {} job.sh", kAuto, more)).out;
  };
  EXPECT_THAT(explained("-J heat"), ContainsRegex(key + " .*\nrule +early .*advise"));
  const auto decision = [&] {
    return Json::parse(
        InCluster(Format("sadvise policy explain --format json -- {} job.sh", kAuto)).out);
  };
  const Json trial = decision();
  EXPECT_EQ(trial.at("change"), "cpu");
  EXPECT_EQ(trial.at("trial"), true);
  EXPECT_THAT(explained(""), HasSubstr(trial.at("reason").get<std::string>()));
  EXPECT_EQ(decision(), trial);  // it opened no trial
  EXPECT_EQ(InCluster("squeue -ho %i").out, second.id + "\n");

  const Ran replay =
      InCluster("sadvise policy replay " + Quoted(SourceFolder() / "policies/cautious.yaml"));
  EXPECT_THAT(replay.out, HasSubstr("heat?[2J: none -> cpu: ")) << replay;

  Service("stop");
  EXPECT_THAT(InCluster("sadvise history").out,
              ContainsRegex(
                  Format("{}  heat.*\n  {} .* none +completed 100 s .*rule early", key, first.id)));
  EXPECT_EQ(InCluster("sadvise forget 999999").exit_code, 1);
  EXPECT_EQ(Sadvise("forget " + first.id).at("forgotten"), 1);
  Service("start");
  EXPECT_THAT(decision().at("reason").get<std::string>(), IsGolden("decision/first run"));
}

TEST_F(SiteTest, OneUserCanNeitherReadNorForgeNorBlockAnothersRecords) {
  if (!SiteHas("SlurmUser=daemon")) GTEST_SKIP() << "needs root, and a build that others can read";
  const std::string spool = SiteFile("spool");
  const std::string submit = Format("sbatch {} -o $(id -un).out", kAuto);
  // Users bin and sys have the uids 2 and 3. sys takes the name of bin's folder first.
  ASSERT_EQ(InCluster(As("sys", Format("mkdir -p {}/2/runs", spool))).exit_code, 0);
  const Ran own = InCluster(As("bin", submit + " -W --parsable --wrap true"));
  const Job job{std::string(Trim(own.out))};
  ASSERT_TRUE(std::filesystem::exists(RecordFile(job, 2)))
      << own << TextOf(scratch_.path() / "bin.out");

  for (const std::string& attempt :
       {Format("cat {}", RecordFile(job, 2).string()), "sadvise report " + job.id,
        "sadvise forget " + job.id, Format("mv {0}/2 {0}/x", spool),
        Format("touch {}/2/runs/1.json", spool), std::string("sadvise policy replay"),
        Format("cat {}/index.sqlite", SiteFile("state").string())}) {
    EXPECT_NE(InCluster(As("sys", attempt)).exit_code, 0) << attempt;
  }

  record::RunRecord forged = record::ParseRunRecord(TextOf(RecordFile(job, 2)), "").value();
  forged.way = ExecutionPath::kCpu;
  forged.measured = {1e-9, 1e-9, 1e-9};
  scratch_.Write("forged.json", ToJson(forged));
  const Ran planted = InCluster(As(
      "sys",
      Format(
          "umask 027; mkdir -p {0}/3/runs && cp forged.json {0}/3/runs/1.json && cd {0}/3/runs && "
          "mkfifo 2.json && truncate -s 1T 3.json && echo '[[[' >4.json && ln -s {1} 5.json && ln "
          "-s /dev/zero 6.json",
          spool, RecordFile(job, 2).string())));
  ASSERT_EQ(planted.exit_code, 0) << planted;
  ASSERT_TRUE(Eventually([&] {
    return TextOf(SiteFile("log/sadvise.log")).find(Format("{}/3/runs/", spool)) !=
           std::string::npos;
  }));
  const Job owners{.message = InCluster(As("bin", submit + " -H --wrap true")).err};
  EXPECT_THAT(owners.Told(), IsGolden("submission/no better path"));
  EXPECT_THAT(owners.message, HasSubstr("job " + job.id));
  const Job forgers{.message = InCluster(As("sys", submit + " -H --wrap true")).err};
  EXPECT_THAT(forgers.Told(), IsGolden("submission/first run"));

  InCluster(Format("touch -d '1 year ago' {} {}/2/{}", RecordFile(job, 2).string(), spool, job.id));
  EXPECT_EQ(Sadvise("prune --all").at("removed"), 2);
}

TEST_F(SiteTest, NoRunIsLostWhenTheServiceIsKilledAgainAndAgain) {
  const Job array = Submit(Format("{} --array=1-8 -o /dev/null", kAuto), "true");
  do {
    ASSERT_EQ(kill(std::stoi(TextOf(SiteFile("pids/sadvise"))), SIGKILL), 0);
    Service("stop");
    Service("start");
  } while (!InCluster("squeue -h -j " + array.id).out.empty());
  EXPECT_EQ(Sadvise("history").at("jobs").at(0).at("runs").size(), 8);
  const std::string listed = LinesWith("completed", InCluster("sadvise history").out);
  EXPECT_EQ(Split(listed, "\n").size(), 1) << listed;
  EXPECT_THAT(Submit(Format("{} -H", kAuto), "true").message, ContainsRegex("job [0-9]+"));
}

TEST_F(SiteTest, TheDoctorFindsWhatIsWrongAndSaysHowToMendIt) {
  const Ran healthy = InCluster("sadvise doctor");
  EXPECT_EQ(healthy.exit_code, 0) << healthy;
  EXPECT_THAT(healthy.out, ContainsRegex("warning calibration partition gpu"));
  SetRules("  - {from: cpu, to: gpu, gpus: 8}");
  std::filesystem::permissions(SiteFile("spool"), std::filesystem::perms::all);
  Service("stop");
  const Ran sick = InCluster("sadvise doctor");
  EXPECT_EQ(sick.exit_code, 1);
  for (const char* fault : {"spool .*install -d -m 3773", "service .*`sadvise serve`"}) {
    EXPECT_THAT(sick.out, ContainsRegex(Format("fault +{}", fault)));
  }
  EXPECT_THAT(LinesWith("fault   route ", sick.out), IsGolden("doctor/a route to too many GPUs"));
  EXPECT_THAT(sick.out, Not(ContainsRegex("fault +versions")));
}

}  // namespace
}  // namespace sadvise
