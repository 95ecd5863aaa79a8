// The commands that AddSiteCommands declares.
#pragma once

#include "advisor/cli/command.h"
#include "common/protocol/site_config.h"

namespace sadvise::cli {

Result<> CheckPolicy(const std::string& file, OutputFormat format);  // empty: the site's
Result<> ExplainJob(const std::vector<std::string>& sbatch_arguments, OutputFormat format);
Result<> ReplayPolicy(const SiteConfig& site, const std::string& file, std::uint32_t days,
                      OutputFormat format);
// `job` is a job id, or the start of a key; empty: all.
Result<> ShowHistory(const SiteConfig& site, const std::string& job, OutputFormat format);
Result<> ForgetJob(const SiteConfig& site, const std::string& job, OutputFormat format);
Result<> ConfirmChange(const SiteConfig& site, std::uint32_t job, OutputFormat format);
Result<> PruneSpool(const SiteConfig& site, bool all_users, OutputFormat format);

}  // namespace sadvise::cli
