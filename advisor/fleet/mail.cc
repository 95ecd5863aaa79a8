#include "advisor/fleet/mail.h"

#include <algorithm>
#include <cctype>

#include "common/base/child.h"

namespace sadvise::fleet {

std::string AddressOf(const std::string& user, const std::string& domain) {
  const std::string address = user + (domain.empty() ? "" : "@") + domain;
  const bool plain = std::ranges::all_of(address, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("._-+@").find(letter) != std::string_view::npos;
  });
  return plain && !user.empty() && user.find_first_of("-+.") != 0 ? address : "";
}

Result<> Mail(const std::string& program, const std::string& address, const std::string& subject,
              const std::string& body) {
  return Child::Start({program, "-s", subject, address}, CurrentEnvironment())
      .and_then([&](Child child) { return std::move(child).Finish(std::chrono::minutes(1), body); })
      .map([](const auto& /*output*/) {});
}

}  // namespace sadvise::fleet
