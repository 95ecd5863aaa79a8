// A recording of all that CUPTI told the profiler in one run: a header, then entries. CUPTI's
// activity records are kept byte for byte.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sadvise {

inline constexpr std::string_view kRecordingHeader = "sadvise-cupti-recording 1\n";

// NOLINTNEXTLINE(performance-enum-size): recordings hold four bytes
enum class EntryType : std::uint32_t {
  kStart,      // key: CUPTI's version
  kDevice,     // key: memory bytes; payload: multiprocessors, then the name
  kCallName,   // key: the callback id; payload: the name
  kCall,       // key: the callback id; payload: a RecordedCall
  kText,       // key: the address to which kernel records point; payload: the text
  kRecord,     // payload: an activity record. Its time is that of the record's end
  kBufferEnd,  // CUPTI handed over the records before this
};

struct EntryHead {
  EntryType type;
  std::uint32_t payload_bytes;
  std::uint64_t unix_ns;
  std::uint64_t key;
};

struct RecordedCall {
  std::uint16_t site;
  std::int16_t host_parameter;  // which one points to a copy's host buffer, or -1
  std::uint32_t result;
  std::array<std::uint64_t, 3> parameters;
  std::uint64_t digest;  // of that buffer, in place of its content
  std::uint64_t thread;  // 0 is the first to call
};

}  // namespace sadvise
