// A recording, read into the form in which it is played.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/profile/summary.h"
#include "tests/replay/recording.h"

namespace sadvise {

struct Cue {
  std::uint64_t unix_ns = 0;
  std::uint32_t callback = 0;  // 0 for a record
  RecordedCall call{};
  std::string record;
};

// Calls and kernel records point into `host_buffers` and `texts`.
struct Tape {
  std::uint32_t cupti_version = 0;
  std::uint64_t start_unix_ns = 0;
  Device device;
  std::map<std::uint32_t, std::string> call_names;
  std::map<std::uint32_t, std::size_t> record_bytes;  // by kind
  std::map<std::uint64_t, std::vector<Cue>>
      threads;  // each in time order; the first has the records
  std::map<std::uint64_t, std::string> texts;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<char>> host_buffers;
};

// Throws if `file` is no recording.
void LoadTape(const std::string& file, Tape& tape);

}  // namespace sadvise
