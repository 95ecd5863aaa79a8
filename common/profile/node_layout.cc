#include "common/profile/node_layout.h"

#include "common/base/json_document.h"

namespace sadvise::inline profile {

SADVISE_JSON(GpuSite, bus_id, near_cpus)
SADVISE_JSON(NodeLayout, gpus, cores)

constexpr DocumentType kLayout{"sadvise-layout", 1};

std::string ToJson(const NodeLayout& layout) { return Encode(layout, kLayout); }

Result<NodeLayout> ParseNodeLayout(std::string_view text) {
  return Decode<NodeLayout>(text, kLayout, "sadvise-node layout");
}

}  // namespace sadvise::inline profile
