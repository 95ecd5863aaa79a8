// Programs that know nothing of sadvise, three times each through --offload=auto on a real GPU.
#include <iostream>

#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

// A Lennard-Jones melt of 500 atoms, which is too small for a GPU.
constexpr const char* kMelt = R"(units lj
lattice fcc 0.8442
region box block 0 5 0 5 0 5
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 1.44 87287
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
neigh_modify every 20 check no
fix 1 all nve
thermo 500
run 5000
write_data melt.${id}.data
)";

class OtherPrograms : public SlurmTest {
 protected:
  // Returns where each run ended, with a + for each time that it started again.
  std::string ThreeRuns(const std::string& script, const std::string& result) const {
    std::string places;
    for (int run = 0; run < 3; ++run) {
      const Job job = RunJob(
          "--gres=gpu:1 --offload=auto --offload-paths=cpu --offload-skip=more_cores", script);
      std::cout << job.message << job.output.substr(job.output.rfind("sadvise: job"));
      EXPECT_EQ(job.Field("JobState"), "COMPLETED");
      EXPECT_THAT(job.output, HasSubstr(result));
      places += Format("{}{} ", job.Field("Partition"),
                       std::string(std::stoul(job.Field("Restarts")), '+'));
    }
    std::cout << InCluster(
                     "sadvise history; sadvise history --format json | tr -d ' \n' | "
                     "grep -oE '\"(output|file|written|mapped)_bytes\":[0-9]+' | xargs")
                     .out;
    return places;
  }

  bool Lacks(const char* command) const { return scratch_.Shell(command).exit_code != 0; }
};

TEST_F(OtherPrograms, APyTorchScriptThatPicksItsDeviceKeepsItsResultsOnCpus) {
  if (Lacks("python3 -m pip show torch")) GTEST_SKIP() << "no PyTorch";
  EXPECT_THAT(
      ThreeRuns("python3 " + Quoted(SourceFolder() / "tests/workloads/train.py"), "result "),
      testing::MatchesRegex("gpu cpu [cg]pu "));
}

TEST_F(OtherPrograms, OneThatInsistsOnCudaCostsOneRestart) {
  if (Lacks("python3 -m pip show torch")) GTEST_SKIP() << "no PyTorch";
  scratch_.Shell(Format("sed 's/device = .*/device = \"cuda\"/' {} >train.py",
                        Quoted(SourceFolder() / "tests/workloads/train.py")));
  EXPECT_EQ(ThreeRuns("python3 train.py", "result "), "gpu gpu+ gpu ");
}

TEST_F(OtherPrograms, LammpsKeepsItsResultsOnCpus) {
  if (Lacks("command -v lmp")) GTEST_SKIP() << "no LAMMPS with the GPU package";
  scratch_.Write("in.melt", kMelt);
  EXPECT_THAT(ThreeRuns("[ \"$SADVISE_MODE\" = cpu ] || gpu='-sf gpu -pk gpu 1'\n"
                        "srun lmp $gpu -var id $SLURM_JOB_ID -in in.melt",
                        "Total wall time"),
              testing::MatchesRegex("gpu cpu [cg]pu "));
  EXPECT_EQ(ListFolder(scratch_.path(), "melt.").size(), 3);
}

TEST_F(OtherPrograms, LammpsThatInsistsOnAGpuCostsOneRestart) {
  if (Lacks("command -v lmp")) GTEST_SKIP() << "no LAMMPS with the GPU package";
  scratch_.Write("in.melt", kMelt);
  // sadvise would read these options in the job's script, and try no CPUs.
  scratch_.Write("melt",
                 "#!/bin/sh\nexec lmp -sf gpu -pk gpu 1 -var id $SLURM_JOB_ID -in in.melt\n");
  EXPECT_EQ(ThreeRuns("srun ./melt", "Total wall time"), "gpu gpu+ gpu ");
  EXPECT_EQ(ListFolder(scratch_.path(), "melt.").size(), 3);
}

}  // namespace
}  // namespace sadvise
