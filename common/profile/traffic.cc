#include "common/profile/traffic.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "common/profile/traffic_json.h"

namespace sadvise::inline profile {
namespace {

constexpr DocumentType kTraffic{"sadvise-traffic", 1};

auto KeyOf(const Sender& sender) { return std::tie(sender.step, sender.group, sender.member); }
auto KeyOf(const NicUse& nic) { return std::tie(nic.step, nic.host, nic.port); }

// Counters only rise, so the larger reading is the later.
std::uint64_t ProgressOf(const NicUse& nic) { return nic.sent_bytes + nic.received_bytes; }
std::uint64_t ProgressOf(const Sender& sender) {
  std::uint64_t sum = sender.unlisted_bytes;
  for (const PeerTraffic& peer : sender.peers) sum += peer.bytes + peer.messages;
  return sum;
}

template <typename Record>
std::vector<Record> Latest(std::vector<Traffic>& parts, std::vector<Record> Traffic::*records) {
  std::map<decltype(KeyOf(Record{})), Record*> latest;
  for (Traffic& part : parts) {
    for (Record& record : part.*records) {
      Record*& kept = latest[KeyOf(record)];
      if (kept == nullptr || ProgressOf(*kept) < ProgressOf(record)) kept = &record;
    }
  }
  std::vector<Record> merged;
  merged.reserve(latest.size());
  for (const auto& entry : latest) merged.push_back(std::move(*entry.second));
  return merged;
}

}  // namespace

std::optional<std::uint32_t> OwnRank() {
  for (const char* name : kRankVariables) {
    const char* value = std::getenv(name);
    const auto rank = ParseNumber<std::uint32_t>(value != nullptr ? value : "");
    if (rank && *rank < kMaxRanks) return rank;
  }
  return std::nullopt;
}

Traffic Merge(std::vector<Traffic> parts) {
  std::set<std::string> notes;
  for (const Traffic& part : parts) notes.insert(part.notes.begin(), part.notes.end());
  return {Latest(parts, &Traffic::senders),
          Latest(parts, &Traffic::nics),
          {notes.begin(), notes.end()}};
}

std::string ToJson(const Traffic& traffic) { return Encode(traffic, kTraffic); }

Result<Traffic> ParseTraffic(std::string_view text, const std::string& place) {
  auto traffic = Decode<Traffic>(text, kTraffic, place);
  if (!traffic) return traffic;
  if (const auto checked = CheckRanks(*traffic, place); !checked) return Pass(checked);
  return traffic;
}

Result<> CheckRanks(const Traffic& traffic, const std::string& place) {
  for (const Sender& sender : traffic.senders) {
    std::uint32_t highest = sender.rank;
    for (const PeerTraffic& peer : sender.peers) highest = std::max(highest, peer.member);
    if (highest >= kMaxRanks) {
      return Fail("{}: past the limit of {} ranks; profile the job again", place, kMaxRanks);
    }
  }
  return {};
}

void Thin(Traffic& traffic, std::size_t most_peers) {
  std::vector<std::size_t> counts;
  for (const Sender& sender : traffic.senders) counts.push_back(sender.peers.size());
  std::ranges::sort(counts);
  // What senders with few peers leave of their share goes to the others, such as a master.
  std::size_t each = most_peers;
  for (std::size_t i = 0; i < counts.size(); most_peers -= counts[i++]) {
    each = most_peers / (counts.size() - i);
    if (counts[i] > each) break;
  }
  each = std::max<std::size_t>(each, 1);
  for (Sender& sender : traffic.senders) {
    std::vector<PeerTraffic>& peers = sender.peers;
    if (peers.size() <= each) continue;
    // Among equals the next ranks win, so that no rank becomes a hub.
    std::ranges::sort(peers, [&](const PeerTraffic& a, const PeerTraffic& b) {
      return a.bytes != b.bytes ? a.bytes > b.bytes
                                : a.member - sender.member < b.member - sender.member;
    });
    for (; peers.size() > each; peers.pop_back()) sender.unlisted_bytes += peers.back().bytes;
    peers.shrink_to_fit();
  }
}

void SumPairs(std::vector<Flow>& flows) {
  const auto pair_of = [](const Flow& flow) { return std::uint64_t{flow.from} << 32 | flow.to; };
  if (!std::ranges::is_sorted(flows, {}, pair_of)) std::ranges::sort(flows, {}, pair_of);
  std::size_t kept = 0;
  for (const Flow& flow : flows) {
    if (kept > 0 && pair_of(flows[kept - 1]) == pair_of(flow)) {
      flows[kept - 1].bytes += flow.bytes;
      flows[kept - 1].messages += flow.messages;
    } else {
      flows[kept++] = flow;
    }
  }
  flows.resize(kept);
}

TrafficMatrix MatrixOf(const Traffic& traffic) {
  // A communicator's name is unique, and under mpirun its members lie in two steps.
  std::map<std::pair<std::string_view, std::uint32_t>, std::uint32_t> rank_of;
  for (const Sender& sender : traffic.senders) rank_of[{sender.group, sender.member}] = sender.rank;
  TrafficMatrix matrix;
  for (const Sender& sender : traffic.senders) {
    matrix.ranks = std::max(matrix.ranks, sender.rank + 1);
    matrix.dropped_bytes += sender.unlisted_bytes;
    for (const PeerTraffic& peer : sender.peers) {
      std::uint32_t to = peer.member;
      if (sender.group != kMpiWorld) {
        const auto known = rank_of.find({sender.group, peer.member});
        if (known == rank_of.end()) {
          matrix.dropped_bytes += peer.bytes;
          continue;
        }
        to = known->second;
      }
      matrix.ranks = std::max(matrix.ranks, to + 1);
      matrix.flows.push_back({sender.rank, to, 1.0 * peer.bytes, 1.0 * peer.messages});
    }
  }
  SumPairs(matrix.flows);
  return matrix;
}

}  // namespace sadvise::inline profile
