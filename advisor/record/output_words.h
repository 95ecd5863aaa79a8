// What a job's output is like, in a form that can be stored and compared but not read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sadvise::record {

struct OutputWords {
  std::uint32_t numbers = 0;
  std::uint32_t decimals = 0;          // those of the numbers that have a point
  std::vector<std::uint32_t> classes;  // how many other words fall into each of 64, by a hash
};

OutputWords CountWords(std::string_view text);

// The share of the words of `before` that `now` has too, whatever its numbers are. 1 if it has
// none.
double SharedWords(const OutputWords& before, const OutputWords& now);

// Whether it mentions a GPU, a CPU, CUDA, NVIDIA or a device.
bool SpeaksOfTheDevice(std::string_view text);

// Such lines, and nvidia-smi's table, differ between paths and are no result. They stay if there
// are no others.
std::string WithoutDeviceLines(std::string_view text);

}  // namespace sadvise::record
