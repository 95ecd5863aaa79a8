// Which copies the speed-up `copies` takes, for the library that makes them and the model that
// predicts them. tests/bench/copy_tuning.cc gives the figures behind these.
#pragma once

#include <cstddef>

namespace sadvise::inline profile {

inline constexpr std::size_t kLeastStagedBytes = std::size_t{1} << 20;
inline constexpr unsigned kMostCopyThreads = 16;  // the job's own included

}  // namespace sadvise::inline profile
