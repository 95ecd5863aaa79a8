#include "profiler/traffic/collect.h"

#include <map>

#include "common/base/text.h"

namespace sadvise::traffic {
namespace {

// Open MPI writes about 200 bytes for each peer.
constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;
constexpr std::size_t kSizeClasses = 66;
constexpr std::size_t kMaxPeersOnNode = 32768;  // under 1 MiB of JSON
constexpr std::size_t kMaxTrafficNotes = 4;

Result<Traffic> ReadPart(const Path& file) {
  const auto text = ReadFile(file, kMaxFileBytes);
  if (!text) return Pass(text);
  if (file.extension() != ".prof") return ParseTraffic(*text, file);
  const auto rank =
      ParseNumber<std::uint32_t>(file.stem().string().substr(kOpenMpiFilePrefix.size()));
  if (!rank || *rank >= kMaxRanks)
    return Fail("{}: its name holds no rank; remove it", file.string());
  auto sender = ReadOpenMpiFile(*text, *rank, file);
  if (!sender) return Pass(sender);
  return Traffic{{std::move(*sender)}};
}

}  // namespace

// A line is: kind, this rank, the peer, "N bytes", "N msgs sent" and perhaps a histogram. Kind C
// restates the collectives as the program asked for them, and so is skipped: I is what was sent.
Result<Sender> ReadOpenMpiFile(std::string_view text, std::uint32_t rank,
                               const std::string& place) {
  Sender sender{.group = std::string(kMpiWorld), .member = rank, .rank = rank};
  std::map<std::uint32_t, PeerTraffic> peers;
  for (const std::string_view line : Split(text, "\n")) {
    const auto words = Split(line, " \t,");
    if (words.empty() || words[0].size() != 1 || words[0].find_first_of("EISR") != 0) continue;
    const bool whole = words.size() >= 8 && words.size() <= 8 + kSizeClasses;
    const auto peer = whole ? ParseNumber<std::uint32_t>(words[2]) : std::nullopt;
    const auto bytes = whole ? ParseNumber<std::uint64_t>(words[3]) : std::nullopt;
    const auto messages = whole ? ParseNumber<std::uint64_t>(words[5]) : std::nullopt;
    if (!peer || !bytes || !messages || *peer >= kMaxRanks) {
      return Fail("{}: '{}' is no line of Open MPI's monitoring; profile the job again", place,
                  Printable(line.substr(0, 60)));
    }
    PeerTraffic& sent = peers[*peer];
    sent.member = *peer;
    sent.bytes += *bytes;
    if (words[0] != "R") sent.messages += *messages;  // its request is under S
    if (words[0] == "I") {
      sender.collective_bytes += *bytes;
      sender.collective_messages += *messages;
    }
    for (std::size_t bits = 0; bits + 8 < words.size(); ++bits) {
      const std::uint64_t count = ParseNumber<std::uint64_t>(words[bits + 8]).value_or(0);
      if (count == 0) continue;
      sender.messages_by_size.resize(std::max(sender.messages_by_size.size(), bits + 1));
      sender.messages_by_size[bits] += count;
    }
  }
  if (text.find("# COLLECTIVES") == text.npos) {
    return Fail("{}: cut short, or not from Open MPI's monitoring; profile the job again", place);
  }
  for (const auto& entry : peers) sender.peers.push_back(entry.second);
  return sender;
}

Traffic CollectTraffic(const Path& staging, const std::string& step, const std::string& host) {
  std::vector<Traffic> parts;
  for (const std::string_view prefix : {kOpenMpiFilePrefix, kTrafficFilePrefix}) {
    for (const Path& file : ListFolder(staging, prefix)) {
      auto part = ReadPart(file);
      parts.push_back(part ? std::move(*part) : Traffic{.notes = {part.error().message}});
      for (Sender& sender : parts.back().senders) {
        sender.step = step;
        sender.host = host;
      }
      for (NicUse& nic : parts.back().nics) {
        nic.step = step;
        nic.host = host;
      }
    }
  }
  Traffic traffic = Merge(std::move(parts));
  Thin(traffic, kMaxPeersOnNode);
  traffic.notes.resize(std::min(traffic.notes.size(), kMaxTrafficNotes));
  return traffic;
}

}  // namespace sadvise::traffic
