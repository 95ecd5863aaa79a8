// A mail to each user who lost much, now and then.
#pragma once

#include "advisor/fleet/fleet.h"
#include "common/protocol/site_config.h"

namespace sadvise::fleet {

struct DigestRules {
  std::string mail_program;  // called as `PROGRAM -s SUBJECT ADDRESS`, with the text as its input
  std::string domain;        // empty: the address is the user's name
  double least_gpu_hours = 10;
  std::uint32_t most_mails = 50;
  bool dry_run = false;
};

enum class Delivery : std::uint8_t {
  kSent,
  kWouldSend,
  kIncomplete,
  kNoAddress,
  kMailedLately,
  kDeferred,
  kFailed
};
constexpr auto NamesOf(Delivery /*tag*/) {
  return Names("sent", "would_send", "incomplete_data", "no_address", "mailed_lately", "deferred",
               "failed");
}

// In words, such as "would be sent".
std::string_view DescribeDelivery(Delivery delivery);

struct Digest {
  uid_t uid = 0;
  std::string address;
  double lost_gpu_hours = 0;
  std::string subject;
  std::string body;
  Delivery delivery = Delivery::kWouldSend;
  std::string why;  // it failed, or what is incomplete
};

// For those who lost at least what `rules` say, the greatest loss first. None is sent yet.
Result<std::vector<Digest>> WriteDigests(const SiteConfig& site, Period period,
                                         const DigestRules& rules);

// Nobody gets two for periods that overlap by more than a few hours, however many of us run at
// once. The first failure ends the sending.
Result<> SendDigests(const SiteConfig& site, Period period, const DigestRules& rules,
                     std::vector<Digest>& digests);

}  // namespace sadvise::fleet
