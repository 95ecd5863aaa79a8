#include "profiler/inject/cupti/cupti_api.h"

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>

#include "tests/support/shell.h"

namespace sadvise {
namespace {

// The driver's stand-in has CUPTI's functions too. Its soname is libcuda.so.1.
class FindingCupti : public testing::Test {
 protected:
  Path Place(const char* stand_in, const char* name) const {
    const Path path = scratch_.path() / name;
    std::filesystem::create_directories(path.parent_path());
    std::filesystem::copy_file(BuildFolder() / "tests/lib/stand-ins" / stand_in, path,
                               std::filesystem::copy_options::skip_existing);
    return path;
  }
  Path PlaceCupti(const char* name) const { return Place("libcuda.so.1", name); }
  void Load(const char* name) const { dlopen(Place("libnvidia-ml.so.1", name).c_str(), RTLD_NOW); }

  // In a child, since libraries stay loaded.
  static void ExpectTrueOfAJob(const std::function<bool()>& job) {
    EXPECT_EXIT(std::_Exit(job() ? 0 : 1), testing::ExitedWithCode(0), "");
  }

  // The stand-in, with no recording, claims version 0.
  static bool TakesTheStandIn() {
    const auto api = inject::cupti::LoadCupti(13);
    return !api && api.error().message.starts_with("CUPTI version 0 ");
  }

 private:
  Scratch scratch_;
};

TEST_F(FindingCupti, LooksAmongTheJobsOwnFiles) {
  for (const auto& places :
       {std::pair{"site-packages/cupy/core.so", "site-packages/nvidia/cu13/lib/libcupti.so.13"},
        {"dist-packages/cupy/core.so", "dist-packages/nvidia/cuda_cupti/lib/libcupti.so.12"},
        {"cuda/lib64/libcudart.so.12", "cuda/extras/CUPTI/lib64/libcupti.so.12"}}) {
    PlaceCupti(places.second);
    ExpectTrueOfAJob([&] {
      Load(places.first);
      return TakesTheStandIn();
    });
  }
}

TEST_F(FindingCupti, TakesTheOneThatTheJobHasLoadedWhateverItsVersion) {
  for (const char* name : {"libcupti.so.11.8", "libcupti.so.14", "libcupti-ae79a72e.so.12"}) {
    ExpectTrueOfAJob(
        [&] { return dlopen(PlaceCupti(name).c_str(), RTLD_NOW) != nullptr && TakesTheStandIn(); });
  }
}

TEST_F(FindingCupti, AJobThatLoadsOneLaterNeverGetsOurs) {
  const Path file = PlaceCupti("cuda/libcupti.so.13");
  ExpectTrueOfAJob([&] {
    Load("cuda/libcudart.so.13");
    const auto is_loaded = [](const char* name) {
      return dlopen(name, RTLD_NOW | RTLD_NOLOAD) != nullptr;
    };
    return TakesTheStandIn() && !is_loaded("libcuda.so.1") && !is_loaded(file.c_str()) &&
           dlopen(file.c_str(), RTLD_NOW) != nullptr && is_loaded("libcuda.so.1");
  });
}

TEST_F(FindingCupti, ALimitOnFileSizesEndsNoJob) {
  PlaceCupti("cuda/libcupti.so.13");
  ExpectTrueOfAJob([&] {
    Load("cuda/libcudart.so.13");
    const rlimit limit{4096, 4096};
    return setrlimit(RLIMIT_FSIZE, &limit) == 0 && !TakesTheStandIn();
  });
}

TEST(LoaderCache, GivesTheFoldersOfALibrary) {
  const auto has_libc = [](const Path& folder) {
    return folder.is_absolute() && std::filesystem::exists(folder / "libc.so.6");
  };
  const std::vector<std::string> folders = inject::cupti::FoldersInLoaderCache("libc.so.");
  EXPECT_FALSE(folders.empty());
  EXPECT_TRUE(std::ranges::all_of(folders, has_libc));
  EXPECT_TRUE(inject::cupti::FoldersInLoaderCache("libnothing.so.").empty());
}

}  // namespace
}  // namespace sadvise
