#include "advisor/policy/sections.h"

namespace sadvise::policy {
namespace {

Result<std::string> ReadTopologyFile(const std::string& path) {
  return ReadFile(path, fabric::kMaxTopologyBytes);
}

}  // namespace

void ReadInterconnect(const YamlValue& section, const Path& path, Interconnect& interconnect) {
  section.AllowOnly(
      {"fabric", "fabric_file", "least_share", "wait_seconds", "segments", "switches"});
  if (const auto value = section.Find("fabric")) {
    if (section.Find("fabric_file")) value->Refuse("fabric_file is given too; keep one of them");
    interconnect.fabric = std::make_shared<fabric::Fabric>(
        fabric::ReadFabric(*value, path, ReadTopologyFile, fabric::OwnTopology::kOptional));
  }
  if (const auto value = section.Find("fabric_file")) {
    auto fabric = fabric::LoadFabric(path.parent_path() / value->Text(), "", ReadTopologyFile,
                                     fabric::OwnTopology::kOptional);
    if (!fabric) value->Refuse(fabric.error().message);
    interconnect.fabric = std::make_shared<fabric::Fabric>(std::move(*fabric));
  }
  if (const auto value = section.Find("least_share"))
    interconnect.least_share = value->Number(0, 1);
  if (const auto value = section.Find("wait_seconds")) {
    interconnect.wait_seconds = value->Count(1, 86'400);
  }
  if (const auto value = section.Find("segments")) interconnect.segments = value->Flag();
  if (const auto value = section.Find("switches")) interconnect.switches = value->Count(1, 1000);
}

}  // namespace sadvise::policy
