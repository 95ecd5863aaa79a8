// Traffic as a member of another document.
#pragma once

#include "common/base/json.h"
#include "common/profile/traffic.h"

namespace sadvise::inline profile {

// As a triple: an all-to-all job has one for each pair of ranks.
inline void to_json(Json& node, const PeerTraffic& peer) {
  node = {peer.member, peer.bytes, peer.messages};
}
inline void from_json(const Json& node, PeerTraffic& peer) {
  peer = {node.at(0), node.at(1), node.at(2)};
}

SADVISE_JSON(Sender, step, group, member, rank, host, peers, collective_bytes, modelled_bytes,
             messages_by_size, collective_messages, unlisted_bytes)
SADVISE_JSON(NicUse, step, host, port, sent_bytes, received_bytes, sent_packets, bytes_per_second)
SADVISE_JSON(Traffic, senders, nics, notes)

}  // namespace sadvise::inline profile
