#pragma once

#include <string>
#include <vector>

namespace sadvise::inline protocol {

// 16 hexadecimal digits. Stored with every run: a change here would orphan users' history.
std::string Digest(const std::vector<std::string>& parts);

}  // namespace sadvise::inline protocol
