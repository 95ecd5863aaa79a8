#include "common/protocol/shared_mps.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <thread>

namespace sadvise::inline protocol {
namespace {

using namespace std::chrono_literals;
namespace files = std::filesystem;

// In the host's staging folder: the link by which guests find it, and when it ends at the latest.
constexpr const char* kOfferLink = "mps-offer";
constexpr const char* kEndLink = "mps-end";
constexpr std::string_view kGuestPrefix = "guest.";

// The tasks of an array start together, while the first is still starting the daemon.
constexpr int kMostTries = 500;
constexpr auto kPause = 20ms;

std::string OwnTargetOf(const Path& link) {
  struct stat status {};
  std::error_code ignored;
  return lstat(link.c_str(), &status) == 0 && status.st_uid == geteuid()
             ? files::read_symlink(link, ignored)
             : "";
}

bool Link(const std::string& target, const Path& link) {
  return symlink(target.c_str(), link.c_str()) == 0;
}

// A guest counts for as long as its own staging folder leads to the daemon.
bool Join(const Path& staging, const Path& host, const Path& offer) {
  const Path own = staging / kMpsFolder;
  if (Link(host / kMpsFolder, own) &&
      Link(own, own / Format("{}{}", kGuestPrefix, staging.filename().string())) &&
      OwnTargetOf(offer) == host)  // or the host may have seen no guest, and left
    return true;
  unlink(own.c_str());
  return false;
}

}  // namespace

Result<> ShareMps(const Path& staging, const std::string& gpu, const MpsTerms& terms,
                  const std::function<Result<>()>& start) {
  const Path offer = staging.parent_path() / Format("sadvise-mps.{}.{}", geteuid(), gpu);
  const auto now = static_cast<std::uint64_t>(std::time(nullptr));
  Link(offer, staging / kOfferLink);
  Link(std::to_string(now + terms.limit_seconds), staging / kEndLink);
  for (int tries = 0; tries < kMostTries; ++tries) {
    if (Link(staging, offer)) {
      Result<> started = start();
      if (!started) TakeNoMoreMpsGuests(staging);
      return started;
    }
    const Path host = OwnTargetOf(offer);
    std::error_code ignored;
    if (host.empty() && !files::exists(files::symlink_status(offer, ignored))) continue;
    if (host.empty()) break;  // it is somebody else's
    const auto end = ParseNumber<std::uint64_t>(OwnTargetOf(host / kEndLink));
    if (end < now + terms.needed_seconds) {
      unlink(offer.c_str());  // its host is gone, or soon will be
    } else if (!JoinMps(host).variables.empty() && Join(staging, host, offer)) {
      return {};
    } else {
      std::this_thread::sleep_for(kPause);
    }
  }
  return Fail("{} leads to no MPS daemon of yours", offer.string());
}

void TakeNoMoreMpsGuests(const Path& staging) {
  const Path offer = OwnTargetOf(staging / kOfferLink);
  if (!offer.empty() && OwnTargetOf(offer) == staging) unlink(offer.c_str());
}

bool HasMpsGuests(const Path& staging) {
  std::error_code ignored;
  return !files::is_symlink(staging / kMpsFolder, ignored) &&
         std::ranges::any_of(ListFolder(staging / kMpsFolder, kGuestPrefix),
                             [&](const Path& guest) { return files::exists(guest, ignored); });
}

}  // namespace sadvise::inline protocol
