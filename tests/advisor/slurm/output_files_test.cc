#include "advisor/slurm/output_files.h"

#include <gtest/gtest.h>

namespace sadvise {
namespace {

TEST(OutputFiles, AreSharedUnlessTheirNameHoldsTheTaskOrTheJob) {
  for (const char* own : {"%A_%a.out", "logs/%j/out", "%x.%04a", "%J", "/dev/null", "none"})
    EXPECT_FALSE(slurm::TasksShareAFile({own})) << own;
  for (const char* shared : {"all", "%x-%A.out", "100%%a", "task1%", "a\\%a", "%12"})
    EXPECT_TRUE(slurm::TasksShareAFile({"%j", shared})) << shared;
  EXPECT_FALSE(slurm::TasksShareAFile({}));
}

}  // namespace
}  // namespace sadvise
