// What is known of a stretch of a process's life without CUPTI: the work that it submitted, as
// counted in front of the driver, and how busy NVML found that device.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "common/profile/trace.h"

namespace sadvise::reduce {

// Calls are counted in bins, so that similar calls share one. A row holds the launches of one grid
// size, or the calls of one other kind. Within a row, a hash of the kernel or the size decides.
namespace bins {
inline constexpr std::size_t kColumns = 64;
inline constexpr std::size_t kGridRows = 16;  // by the bits in the block count
inline constexpr std::size_t kGraphRow = kGridRows;
inline constexpr std::size_t kCopyRow = kGraphRow + 1;
inline constexpr std::size_t kMemsetRow = kCopyRow + 1;
inline constexpr std::size_t kTimeRow = kMemsetRow + 1;  // where calls cannot be counted
inline constexpr std::size_t kCount = (kTimeRow + 1) * kColumns;

constexpr std::size_t Of(std::size_t row, std::uint64_t identity) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return row * kColumns + (identity * kGoldenRatio >> 40) % kColumns;
}
}  // namespace bins

using PerBin = std::array<std::uint64_t, bins::kCount>;

void AddTo(PerBin& sum, const PerBin& part);
// Of the rows from `first` to `last`.
std::uint64_t Total(const PerBin& binned, std::size_t first = 0, std::size_t last = bins::kTimeRow);
// The share of `calls` that fall in bins which `known` has too. 1 if there are no calls.
double ShareKnown(const PerBin& calls, const PerBin& known);

// Copies by direction and size, as their calls give these. Their times are not known.
inline constexpr std::size_t kSizeClasses = 65;
using CopiesBySize = std::array<EventTotals, 3 * kSizeClasses>;

constexpr std::size_t IndexOfCopy(Direction direction, std::uint64_t bytes) {
  return static_cast<std::size_t>(direction) * kSizeClasses +
         static_cast<std::size_t>(std::bit_width(bytes));
}
void AddTo(CopiesBySize& sum, const CopiesBySize& part);

struct Activity {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint64_t span_ns = 0;       // less than from start to end, in a sum of stretches
  std::uint64_t active_ns = 0;     // of the span, in which the process made calls or waited in one
  std::uint64_t idle_periods = 0;  // how often it stopped being active
  PerBin calls{};
  CopiesBySize copied{};
  std::optional<std::uint64_t> busy_ns;  // none where NVML does not tell, as under MIG
  bool shared = false;                   // the device was not this process's alone

  void Add(const Activity& later);
};

}  // namespace sadvise::reduce
