// One event of Chrome's trace format, with the arguments that Kineto and XLA give those of a GPU.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sadvise::importer {

struct ChromeEvent {
  struct Numbers {
    std::optional<std::int64_t> start_ns;
    std::optional<std::int64_t> duration_ns;
    std::uint32_t pid = 0;
    std::uint32_t tid = 0;
    std::optional<std::uint32_t> device;
    std::optional<std::uint32_t> stream;
    std::optional<std::uint64_t> bytes;
    std::uint64_t blocks = 0;  // 0 if not recorded
    std::uint64_t threads_per_block = 0;
    bool in_graph = false;
    std::uint32_t id = 0;  // the correlation of a call and its work, or a Python call's number
  };
  enum class Field : std::uint8_t {
    kNone,
    kPhase,
    kCategory,
    kName,
    kStart,
    kDuration,
    kPid,
    kTid,
    kArguments,
    kDevice,
    kStream,
    kBytes,
    kGrid,
    kBlock,
    kGraph,
    kId,
    kDetails,
  };

  static Field MemberNamed(std::string_view key);
  static Field ArgumentNamed(std::string_view key);

  // `text` is a string or a number as written. A grid or a block takes one call for each dimension.
  void Set(Field field, std::string_view text);
  void Clear();

  char phase = 0;  // 'X' has a start and a duration
  std::string category;
  std::string name;
  Numbers numbers;
  // XLA's arguments in one text, as "grid:4096,1,1 block:256,1,1". Of metadata, the name it gives.
  std::string details;
};

// A decimal number of microseconds, rounded to nanoseconds with no digit lost on the way.
std::optional<std::int64_t> MicrosecondsToNs(std::string_view text);

}  // namespace sadvise::importer
