// Jobs that declare nothing, and other people's programs. The GPUs are fake.
#include "common/base/child.h"
#include "tests/cluster/site.h"
#include "tests/support/stand_in_mps.h"

namespace sadvise {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

class Unmodified : public SiteTest {
 protected:
  static void SetUpTestSuite() { Start(""); }

  // How full a job's cores are turns on this machine's load, so its record is made to say so.
  void RunCrowded(const std::string& script) const {
    const Job job = RunJob(kOptions, script);
    record::RunRecord record = RecordOf(job);
    record.measured = {100, 100, 100, Basis::kMeasured, 33 * 100.0 / 3600};
    record.submission.application = "lammps";
    record.cores = model::CoreUse{1, 1, 90, true};
    ASSERT_TRUE(history::Spool::Amend(RecordFile(job), record));
  }

  void RunWithSavings(const std::string& script, const model::SpeedupSavings& savings) const {
    const Job job = RunJob(kOptions, script);
    record::RunRecord record = RecordOf(job);
    record.measured = {100, 100, 100, Basis::kMeasured, 33 * 100.0 / 3600};
    record.speedups = savings;
    ASSERT_TRUE(history::Spool::Amend(RecordFile(job), record));
  }

  static constexpr const char* kOptions = "--offload=auto --gres=gpu:1 --open-mode=append";
};

TEST_F(Unmodified, AJobThatIsShortOfCoresGetsMoreAndKeepsThem) {
  scratch_.Write(
      "work", "#!/bin/sh\necho $SLURM_CPUS_ON_NODE $SLURM_GPUS_ON_NODE $OMP_NUM_THREADS.; seq 900");
  RunCrowded("srun ./work");
  const Job trial = RunJob(kOptions, "srun ./work");
  EXPECT_EQ(trial.choice, "more_cores trial") << trial.reason;
  EXPECT_THAT(trial.output, StartsWith("4 1 4.\n"));
  EXPECT_EQ(RunJob(kOptions, "srun ./work").choice, "more_cores");
  EXPECT_EQ(
      RunJob(kOptions + std::string(" --offload-skip=more_cores"), "srun ./work").Field("NumCPUs"),
      "1");
}

TEST_F(Unmodified, AJobThatMoreCoresBreakStartsAgainWithItsOwn) {
  scratch_.Write("work",
                 "#!/bin/sh\necho cores $SLURM_CPUS_ON_NODE $SLURM_CPUS_PER_TASK$OMP_NUM_THREADS.\n"
                 "[ $SLURM_CPUS_ON_NODE = 1 ] && seq 900");
  RunCrowded("./work");
  const Job trial = RunJob(kOptions, "./work");
  EXPECT_THAT(trial.output, ContainsRegex("^cores 4 44.\n.*given more cores.*\ncores 1 .\n1\n"));
  EXPECT_EQ(trial.Field("JobState") + " " + trial.Field("Restarts"), "COMPLETED 1");
  EXPECT_EQ(Submit(kOptions + std::string(" -H"), "./work").choice, "none");
}

TEST_F(Unmodified, TheRemediesReachEveryStepAndAreGoneAtASecondStart) {
  scratch_.Write("work",
                 "#!/bin/sh\necho $SADVISE_APPLY ${CUDA_INJECTION64_PATH##*/}\n"
                 "[ -z \"$SADVISE_APPLY\" -o ! -e broken ] && seq 900");
  const std::string script = "./work | head -1; srun --export=NONE ./work";
  const std::string remedied = "allocations libsadvise_remedies.so\n";
  RunWithSavings(script, {.allocation_seconds = 50});
  const Job trial = RunJob(kOptions, script);
  EXPECT_EQ(trial.choice, "allocations trial") << trial.reason;
  EXPECT_THAT(trial.output, StartsWith(remedied + remedied));
  scratch_.Write("broken", "");
  const Job broken = RunJob(kOptions, script);
  EXPECT_EQ(broken.choice, "allocations") << broken.reason;
  EXPECT_EQ(broken.Field("JobState") + " " + broken.Field("Restarts"), "COMPLETED 1");
  EXPECT_THAT(broken.output, ContainsRegex("submitted.\n((libsadvise_inject.so)?\n){2}1\n"));
  EXPECT_THAT(InCluster("sadvise history").out, ContainsRegex("allocations +failed"));
}

TEST_F(Unmodified, OneMpsDaemonServesAllStepsOfAJobAndEndsWithIt) {
  scratch_.Write("nvidia-cuda-mps-control", kStandInMpsControl);
  scratch_.Write("work", "#!/bin/sh\nls ${CUDA_MPS_PIPE_DIRECTORY:-.}/control; seq 900");
  const std::string script = "./work 2>&1 | head -1 >first; srun --export=NONE ./work 2>/dev/null";
  const std::string path = Variable("PATH");
  setenv("PATH", Format("{}:{}", scratch_.path().string(), path).c_str(), 1);
  setenv("MPS_LOG", (scratch_.path() / "pids").c_str(), 1);
  RunWithSavings(script, {.mps_seconds = 50});
  const Job job = RunJob(kOptions, script);
  setenv("PATH", path.c_str(), 1);
  EXPECT_EQ(job.choice, "mps trial") << job.reason;
  EXPECT_EQ(job.Field("Restarts"), "0") << job.output;
  EXPECT_THAT(TextOf(scratch_.path() / "first"), testing::EndsWith("/mps/control\n"));
  EXPECT_THAT(job.output, StartsWith(TextOf(scratch_.path() / "first")));
  const auto daemon = ParseNumber<pid_t>(Trim(TextOf(scratch_.path() / "pids")));
  ASSERT_TRUE(daemon) << "there was not one daemon";
  EXPECT_TRUE(Eventually([&] { return !std::filesystem::exists(Format("/proc/{}", *daemon)); }));
  ExpectNoStagingFolder();
}

TEST_F(Unmodified, LammpsIsKnownByWhatRanAndCountsItsSteps) {
  if (scratch_.Shell("command -v lmp").exit_code != 0) GTEST_SKIP() << "needs LAMMPS";
  scratch_.Write("in.lj", R"(lattice fcc 0.8442
region box block 0 8 0 8 0 8
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 1.44 1
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
fix 1 all nve
run 200
run 1300
)");
  scratch_.Write("simulate", "#!/bin/sh\nOMPI_MCA_ess_singleton_isolated=1 exec lmp -in in.lj\n");
  const Job job = RunJob("--offload=advise", "./simulate");
  const record::RunRecord record = RecordOf(job);
  EXPECT_EQ(record.submission.application, "lammps") << job.output;
  EXPECT_NEAR(record.ending.work, 1500, 2);
  EXPECT_THAT(job.output, ContainsRegex("own account it ran at [0-9,.]+ timesteps/s"));
}

TEST_F(Unmodified, GromacsIsReadFromItsOutputOrLogAndSpokenOfInItsOwnUnit) {
  if (scratch_.Shell("command -v gmx").exit_code != 0) GTEST_SKIP() << "needs GROMACS";
  scratch_.Write("topol.top",
                 "#include \"oplsaa.ff/forcefield.itp\"\n#include \"oplsaa.ff/spce.itp\"\n"
                 "[ system ]\nwater\n[ molecules ]\n");
  scratch_.Write("grompp.mdp",
                 "nsteps = 1000\ndt = 0.0005\nrcoulomb = 0.7\nrvdw = 0.7\nrlist = 0.7\n");
  const Ran prepared =
      scratch_.Shell("gmx solvate -cs spc216 -box 1.86206 -p -o conf && gmx grompp");
  ASSERT_EQ(prepared.exit_code, 0) << prepared;
  const Job first = RunJob("--offload=advise --offload-tag=water", "gmx mdrun -nt 1 -pin off");
  EXPECT_NEAR(RecordOf(first).ending.work / 86'400, 0.0005, 0.00002) << "nanoseconds";
  EXPECT_THAT(
      RunJob("--offload=advise --offload-tag=water", "gmx mdrun -nt 1 -pin off 2>/dev/null").output,
      ContainsRegex("By md.log it ran at [0-9,.]+ ns/day, against [0-9,.]+ in job " + first.id));
  EXPECT_THAT(Submit("-H --offload=cpu --gres=gpu:1", "gmx mdrun -nb gpu").message,
              HasSubstr("`-nb gpu` demands a GPU"));
}

}  // namespace
}  // namespace sadvise
