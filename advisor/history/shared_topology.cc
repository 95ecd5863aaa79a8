#include "advisor/history/shared_topology.h"

#include <sys/stat.h>

namespace sadvise::history {
namespace {

constexpr const char* kTopologyFile = "topology";

Result<std::string> SharedText(const Path& spool) {
  struct stat status {};
  if (stat(spool.c_str(), &status) != 0) return Fail("{}", LastSystemError());
  return ReadFile(spool / kTopologyFile, fabric::kMaxTopologyBytes, status.st_uid);
}

}  // namespace

Result<> ShareTopology(const Path& spool, const std::string& text) {
  if (SharedText(spool).value_or("") == text) return {};
  return WriteFile(spool / kTopologyFile, text, 0644);
}

void AdoptSharedTopology(const Path& spool, policy::Interconnect& interconnect) {
  if (interconnect.fabric->topology.nodes > 0) return;
  auto topology = SharedText(spool).and_then(fabric::ReadShownTopology);
  if (!topology) return;
  topology->rates = interconnect.fabric->topology.rates;
  interconnect.fabric = std::make_shared<fabric::Fabric>(
      fabric::Fabric{std::move(*topology), {}, interconnect.fabric->offers});
}

}  // namespace sadvise::history
