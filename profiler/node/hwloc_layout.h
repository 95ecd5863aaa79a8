#pragma once

#include "common/profile/node_layout.h"

namespace sadvise::node {

// Asks the node's own libhwloc, of any version 2.x. It is loaded only now, so that a node without
// it can still be sampled.
Result<NodeLayout> ReadNodeLayout();

}  // namespace sadvise::node
