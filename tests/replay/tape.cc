#include "tests/replay/tape.h"

#include <cupti.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "common/base/files.h"

namespace sadvise {
namespace {

template <typename T>
T Take(std::string_view& bytes) {
  if (bytes.size() < sizeof(T)) throw std::runtime_error("the recording is cut short");
  T value{};
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

void AddCall(const EntryHead& head, std::string_view payload, Tape& tape) {
  auto call = Take<RecordedCall>(payload);
  if (call.host_parameter >= 0) {
    std::uint64_t& address = call.parameters.at(call.host_parameter);
    std::vector<char>& buffer = tape.host_buffers[{address, call.parameters[2]}];
    buffer.resize(std::max<std::size_t>(call.parameters[2], sizeof call.digest));
    address = reinterpret_cast<std::uintptr_t>(buffer.data());
  }
  tape.threads[call.thread].push_back(
      {head.unix_ns, static_cast<std::uint32_t>(head.key), call, ""});
}

void AddRecord(const EntryHead& head, std::string record, Tape& tape) {
  auto& kernel = *reinterpret_cast<CUpti_ActivityKernel9*>(record.data());
  tape.record_bytes[kernel.kind] = record.size();
  if (kernel.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    kernel.name = tape.texts.at(reinterpret_cast<std::uintptr_t>(kernel.name)).c_str();
  }
  tape.threads[0].push_back({head.unix_ns, 0, {}, std::move(record)});
}

void AddEntry(const EntryHead& head, std::string_view payload, Tape& tape) {
  switch (head.type) {
    case EntryType::kStart:
      tape.cupti_version = static_cast<std::uint32_t>(head.key);
      tape.start_unix_ns = head.unix_ns;
      return;
    case EntryType::kDevice:
      tape.device.multiprocessors = Take<std::uint32_t>(payload);
      tape.device.name = payload;
      tape.device.memory_bytes = head.key;
      return;
    case EntryType::kCallName:
      tape.call_names[static_cast<std::uint32_t>(head.key)] = payload;
      return;
    case EntryType::kText:
      tape.texts[head.key] = payload;
      return;
    case EntryType::kCall:
      return AddCall(head, payload, tape);
    case EntryType::kRecord:
      return AddRecord(head, std::string(payload), tape);
    case EntryType::kBufferEnd:  // the profiler's own buffers decide that again
      return;
  }
}

}  // namespace

void LoadTape(const std::string& file, Tape& tape) {
  const std::string content = ReadFile(file, std::size_t{64} << 20).value_or("");
  if (!content.starts_with(kRecordingHeader)) throw std::runtime_error(file + " is no recording");
  for (auto rest = std::string_view(content).substr(kRecordingHeader.size()); !rest.empty();) {
    const auto head = Take<EntryHead>(rest);
    AddEntry(head, rest.substr(0, head.payload_bytes), tape);
    rest = rest.substr(head.payload_bytes);
  }
  for (auto& [thread, cues] : tape.threads) std::ranges::stable_sort(cues, {}, &Cue::unix_ns);
}

}  // namespace sadvise
