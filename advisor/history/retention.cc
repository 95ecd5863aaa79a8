#include "advisor/history/retention.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

namespace sadvise::history {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::size_t PruneAmong(const std::vector<Path>& paths, const SiteConfig& site, Deadline deadline) {
  const std::time_t expiry = std::time(nullptr) - std::chrono::seconds(site.keep).count();
  std::size_t removed = 0;
  const auto remove = [&](const Path& path) {
    std::error_code error;
    std::filesystem::remove_all(path, error);
    removed += error ? 0 : 1;
  };
  std::vector<std::tuple<std::time_t, std::int64_t, Path>> kept;
  for (const Path& path : paths) {
    struct stat status {};
    if (Clock::now() > deadline) return removed;
    if (lstat(path.c_str(), &status) != 0) continue;
    if (status.st_mtim.tv_sec < expiry) {
      remove(path);
    } else {
      kept.emplace_back(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, path);
    }
  }
  std::ranges::sort(kept, std::greater{});
  for (; kept.size() > site.keep_jobs && Clock::now() < deadline; kept.pop_back()) {
    remove(std::get<Path>(kept.back()));
  }
  return removed;
}

}  // namespace

std::size_t Prune(const SiteConfig& site, Deadline deadline) {
  const Spool spool(site.spool);
  const std::size_t removed = PruneAmong(spool.JobFolders(getuid()), site, deadline) +
                              PruneAmong(spool.RecordFiles(getuid()), site, deadline);
  PruneAmong(spool.RunLists(getuid()), site, deadline);
  return removed;
}

void PruneNowAndThen(const SiteConfig& site) {
  const Path stamp = Spool(site.spool).UserFolder(getuid()) / "pruned";
  std::error_code never;
  const auto last = std::filesystem::last_write_time(stamp, never);
  if (!never && std::chrono::abs(std::chrono::file_clock::now() - last) < 1h) return;
  if (WriteFile(stamp, "")) Prune(site, Clock::now() + 1s);
}

}  // namespace sadvise::history
