#include "profiler/traffic/nic_counters.h"

#include <algorithm>

#include "common/base/text.h"

namespace sadvise::traffic {
namespace {

constexpr std::uint64_t kInfiniBandWordBytes = 4;  // the unit of its data counters
constexpr std::uint64_t kInfiniBandLinkType = 32;  // ARPHRD_INFINIBAND

template <typename Number = std::uint64_t>
Number FirstNumberIn(const Path& file) {
  const std::string text = ReadFile(file, 4096).value_or("");
  const auto words = Split(text, " \n");
  return words.empty() ? 0 : ParseNumber<Number>(words[0]).value_or(0);
}

}  // namespace

std::vector<NicUse> ReadNicCounters(const Path& sysfs) {
  std::vector<NicUse> ports;
  for (const Path& device : ListFolder(sysfs / "class/infiniband")) {
    for (const Path& port : ListFolder(device / "ports")) {
      ports.push_back({
          .port = Format("{}/{}", device.filename().string(), port.filename().string()),
          .sent_bytes = kInfiniBandWordBytes * FirstNumberIn(port / "counters/port_xmit_data"),
          .received_bytes = kInfiniBandWordBytes * FirstNumberIn(port / "counters/port_rcv_data"),
          .sent_packets = FirstNumberIn(port / "counters/port_xmit_packets"),
          .bytes_per_second =
              FirstNumberIn<double>(port / "rate") * 1e9 / 8,  // "200 Gb/sec (4X HDR)"
      });
    }
  }
  for (const Path& port : ListFolder(sysfs / "class/net")) {
    std::error_code ignored;
    if (!std::filesystem::exists(port / "device", ignored) ||
        FirstNumberIn(port / "type") == kInfiniBandLinkType) {
      continue;
    }
    ports.push_back({
        .port = port.filename(),
        .sent_bytes = FirstNumberIn(port / "statistics/tx_bytes"),
        .received_bytes = FirstNumberIn(port / "statistics/rx_bytes"),
        .sent_packets = FirstNumberIn(port / "statistics/tx_packets"),
        .bytes_per_second = FirstNumberIn(port / "speed") * 1e6 / 8,  // Mb/s, or -1
    });
  }
  return ports;
}

std::vector<NicUse> NicUseBetween(const std::vector<NicUse>& before, std::vector<NicUse> after,
                                  const std::string& step, const std::string& host) {
  std::vector<NicUse> used;
  for (NicUse& port : after) {
    const auto start = std::ranges::find(before, port.port, &NicUse::port);
    if (start == before.end() || port.sent_bytes < start->sent_bytes ||
        port.received_bytes < start->received_bytes || port.sent_packets < start->sent_packets) {
      continue;
    }
    port.step = step;
    port.host = host;
    port.sent_bytes -= start->sent_bytes;
    port.received_bytes -= start->received_bytes;
    port.sent_packets -= start->sent_packets;
    if (port.sent_bytes + port.received_bytes > 0) used.push_back(std::move(port));
  }
  return used;
}

}  // namespace sadvise::traffic
