// sadvise.conf: where things are on this cluster. Both plugins and the commands read it.
#pragma once

#include <chrono>

#include "common/base/files.h"

namespace sadvise::inline protocol {

struct SiteConfig {
  Path spool = "/var/spool/sadvise";
  Path staging = "/tmp";
  Path socket = "/run/sadvise/socket";
  Path index = "/var/lib/sadvise/index.sqlite";
  Path policy;  // empty: the built-in one, which has no routes
  std::chrono::milliseconds deadline{20};
  std::chrono::milliseconds scan_period{2000};
  std::chrono::microseconds refresh_wait{500};
  std::chrono::seconds status_period{45};
  std::uint64_t audit_limit_mb = 10'240;
  Path audit;    // empty: `audit`, beside the index
  Path metrics;  // empty: the service writes none
  Path kill_switch = "/etc/slurm/sadvise.off";
  std::chrono::hours pack_after{20};
  std::chrono::days keep{180};
  std::size_t keep_jobs = 50'000;  // of each user

  Path AuditFolder() const { return audit.empty() ? index.parent_path() / "audit" : audit; }
  // Older figures of a running job do not show how it is now.
  std::chrono::seconds StaleAge() const { return 3 * status_period + std::chrono::seconds(10); }
  bool SwitchedOff() const;
};

// $SADVISE_CONF; else sadvise.conf beside slurm.conf; else /etc/slurm/sadvise.conf. Where neither
// $SLURM_CONF nor /etc/slurm tells where slurm.conf is, scontrol is asked, for up to 5 s.
Path SiteConfigPath();

// False if SiteConfigPath gave `path` for want of a file, as on a workstation.
bool HasSiteConfig(const Path& path);

// `key = value` lines; `#` starts a comment. Relative paths start at the folder of `path`.
Result<SiteConfig> ParseSiteConfig(std::string_view text, const Path& path);

// A missing file is an error, unless the site lives on the defaults and has made their spool.
Result<SiteConfig> LoadSiteConfig(const Path& path);

}  // namespace sadvise::inline protocol
