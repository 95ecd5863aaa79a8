// A node's network ports, from sysfs. They need nothing from the job, and count every job's bytes.
#pragma once

#include "common/base/files.h"
#include "common/profile/traffic.h"

namespace sadvise::traffic {

// Totals since boot, of RDMA ports and of Ethernet ports that are hardware. Virtual ones, such as
// loopback, bonds and IP over InfiniBand, would count bytes twice or that never left the node.
std::vector<NicUse> ReadNicCounters(const Path& sysfs = "/sys");

// What crossed each port between two readings. One that was idle, or was reset, is left out.
std::vector<NicUse> NicUseBetween(const std::vector<NicUse>& before, std::vector<NicUse> after,
                                  const std::string& step, const std::string& host);

}  // namespace sadvise::traffic
