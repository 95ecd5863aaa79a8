#include "profiler/inject/cupti_api.h"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include "tests/support/shell.h"

namespace sadvise {
namespace {

// In a child, which has loaded only `loaded` of the job's libraries.
void ExpectChoice(const char* loaded, const char* cupti) {
  const Scratch scratch;
  const Path stand_ins = BuildFolder() / "tests/lib/stand-ins";
  for (const auto& [from, to] : {std::pair{"libnvidia-ml.so.1", loaded}, {"libcuda.so.1", cupti}}) {
    std::filesystem::create_directories((scratch.path() / to).parent_path());
    std::filesystem::copy_file(stand_ins / from, scratch.path() / to);
  }
  const auto choose = [&] {
    dlopen((scratch.path() / loaded).c_str(), RTLD_NOW);
    static_cast<void>(LoadCupti(13));
    std::_Exit(dlopen((scratch.path() / cupti).c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr ? 0 : 1);
  };
  EXPECT_EXIT(choose(), testing::ExitedWithCode(0), "") << cupti;
}

TEST(FindingCupti, TakesTheCopyThatTheJobWouldLoadLater) {
  ExpectChoice("site-packages/cupy/core.so", "site-packages/nvidia/cu13/lib/libcupti.so.13");
  ExpectChoice("dist-packages/cupy/core.so", "dist-packages/nvidia/cuda_cupti/lib/libcupti.so.12");
  ExpectChoice("cuda/lib64/libcudart.so.12", "cuda/extras/CUPTI/lib64/libcupti.so.12");
}

}  // namespace
}  // namespace sadvise
