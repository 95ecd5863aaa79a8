// Traffic as a member of another document.
#pragma once

#include "common/base/json_document.h"
#include "common/profile/traffic.h"

namespace sadvise::inline profile {

// As a triple: an all-to-all job has one for each pair of ranks.
inline Json JsonOf(const PeerTraffic& peer) {
  return std::array<std::uint64_t, 3>{peer.member, peer.bytes, peer.messages};
}
inline void ReadJson(JsonReader& json, PeerTraffic& peer) {
  std::vector<std::uint64_t> numbers;
  json.Read(numbers);
  if (numbers.size() < 3) json.Reject("expected a member, its bytes and its messages");
  peer = {static_cast<std::uint32_t>(numbers[0]), numbers[1], numbers[2]};
}

SADVISE_JSON(Sender, step, group, member, rank, host, peers, collective_bytes, modelled_bytes,
             messages_by_size, collective_messages, unlisted_bytes)
SADVISE_JSON(NicUse, step, host, port, sent_bytes, received_bytes, sent_packets, bytes_per_second)
SADVISE_JSON(Traffic, senders, nics, notes)

}  // namespace sadvise::inline profile
