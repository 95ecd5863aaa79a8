// Summaries as versioned JSON.
#pragma once

#include <string>
#include <string_view>

#include "common/base/result.h"
#include "common/profile/condensed.h"
#include "common/profile/summary.h"

namespace sadvise::inline profile {

// No reader takes a larger file.
inline constexpr std::size_t kMaxSummaryBytes = std::size_t{64} << 20;

std::string ToJson(const ProcessSummary& summary);
std::string ToJson(const NodeUsage& usage);
std::string ToJson(const HostProfile& profile);
std::string ToJson(const NodeSummary& summary);
std::string ToJson(const CondensedParts& condensed);

// `place` starts each error message.
Result<ProcessSummary> ParseProcessSummary(std::string_view text, const std::string& place);
Result<HostProfile> ParseHostProfile(std::string_view text, const std::string& place);
Result<NodeUsage> ParseNodeUsage(std::string_view text, const std::string& place);
Result<NodeSummary> ParseNodeSummary(std::string_view text, const std::string& place);
Result<CondensedParts> ParseCondensedParts(std::string_view text, const std::string& place);

}  // namespace sadvise::inline profile
