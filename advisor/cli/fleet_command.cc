// `sadvise fleet` and `digest`.
#include "advisor/cli/commands.h"
#include "advisor/cli/show.h"
#include "advisor/fleet/digest.h"
#include "advisor/fleet/gather.h"
#include "advisor/fleet/wording.h"

namespace sadvise::cli {
namespace {

constexpr std::size_t kTopForPeople = 10;
constexpr std::size_t kTopForPrograms = 1000;

struct FleetArguments {
  std::uint32_t days = 30;
  std::optional<std::uint32_t> top;
  fleet::FleetFormat format = fleet::FleetFormat::kText;
  std::string output;
};

struct DigestArguments {
  std::uint32_t days = 7;
  fleet::DigestRules rules;
  OutputFormat format = OutputFormat::kText;
};

Result<> ShowFleet(const SiteConfig& site, const FleetArguments& given) {
  constexpr std::array kWriters{fleet::FleetText, fleet::FleetJson, fleet::FleetCsv,
                                fleet::FleetHtml, fleet::FleetPrometheus};
  const bool for_people =
      given.format == fleet::FleetFormat::kText || given.format == fleet::FleetFormat::kHtml;
  const fleet::Period period{std::time(nullptr), given.days};
  fleet::FleetAggregator aggregator(
      period, given.top.value_or(for_people ? kTopForPeople : kTopForPrograms));
  const auto read = fleet::GatherRuns(
      site, period, [&](fleet::UserRuns user) { aggregator.Add(std::move(user)); });
  if (!read) return Pass(read);
  const fleet::Fleet fleet = std::move(aggregator).Finish();
  const std::string text = kWriters.at(static_cast<std::size_t>(given.format))(fleet);
  if (given.format == fleet::FleetFormat::kCsv) {
    for (const std::string& gap : fleet::DescribeGaps(fleet.gaps)) Complain({gap});
  }
  // The node exporter has a user of its own.
  const mode_t mode = given.format == fleet::FleetFormat::kPrometheus ? 0644 : 0640;
  return PrintTo(given.output, text, mode);
}

Result<> MailDigests(const SiteConfig& site, const DigestArguments& given) {
  const fleet::Period period{std::time(nullptr), given.days};
  auto digests = fleet::WriteDigests(site, period, given.rules);
  if (!digests) return Pass(digests);
  Result<> done = fleet::SendDigests(site, period, given.rules, *digests);
  Json list = Json::array();
  std::string text = digests->empty() ? "Nobody has lost that much.\n" : "";
  for (const fleet::Digest& digest : *digests) {
    list.push_back({{"uid", digest.uid},
                    {"address", digest.address},
                    {"lost_gpu_hours", digest.lost_gpu_hours},
                    {"delivery", digest.delivery},
                    {"why", digest.why},
                    {"subject", digest.subject},
                    {"body", digest.body}});
    text +=
        Printable(Trim(Format("{:<15} {} (uid {}), {} GPU-hours lost. {}",
                              fleet::DescribeDelivery(digest.delivery), digest.address, digest.uid,
                              fleet::FormatHours(digest.lost_gpu_hours), digest.why))) +
        "\n";
    if (digest.delivery == fleet::Delivery::kWouldSend && given.rules.dry_run)
      text += Format("Subject: {}\n\n{}\n", digest.subject, digest.body);
    if (digest.delivery == fleet::Delivery::kFailed) done = Fail("{}", digest.why);
  }
  return Show(given.format, {{"digests", list}}, text).and_then([&] { return done; });
}

Result<> CheckFleetDays(std::uint32_t days) {
  if (days >= 1 && days <= 36'500) return {};
  return Fail("--days is {}; use 1 to 36500", days);
}

void AddDigestCommand(Command& root) {
  const auto given = std::make_shared<DigestArguments>();
  fleet::DigestRules& rules = given->rules;
  root.Add("digest", "Mail each user who lost much the jobs to look at",
           [=] {
             return LoadSiteConfig(SiteConfigPath()).and_then([&](const SiteConfig& site) {
               return MailDigests(site, *given);
             });
           })
      .Option({"--mail-program", "FILE", "Called as FILE -s SUBJECT ADDRESS, as /usr/bin/mail is"},
              rules.mail_program)
      .Option({"--domain", "NAME", "Added to each user's name"}, rules.domain)
      .Option({"--days", "N", "How far to look back, and how often a user is mailed; 7 by default"},
              given->days)
      .Option({"--min-gpu-hours", "N", "The least loss that earns a mail; 10 by default"},
              rules.least_gpu_hours)
      .Option({"--max-mails", "N", "The most that one call sends; 50 by default"}, rules.most_mails)
      .Flag("--dry-run", "Show the mails, and send none", rules.dry_run)
      .FormatOption(given->format)
      .Check([=]() -> Result<> {
        if (given->rules.mail_program.empty() && !given->rules.dry_run)
          return Fail("give --mail-program, or --dry-run");
        if (!(given->rules.least_gpu_hours >= 0)) return Fail("--min-gpu-hours must be 0 or more");
        return CheckFleetDays(given->days);
      });
}

}  // namespace

void AddFleetCommands(Command& root) {
  const auto given = std::make_shared<FleetArguments>();
  root.Add("fleet", "Show the GPU-hours that the site lost and saved",
           [=] {
             return LoadSiteConfig(SiteConfigPath()).and_then([&](const SiteConfig& site) {
               return ShowFleet(site, *given);
             });
           })
      .Option({"--days", "N", "How far to look back; 30 by default"}, given->days)
      .Option({"--top", "N", "The rows of each list; 10 in text and HTML, else 1000"}, given->top)
      .Option({"-o,--output", "FILE", "Replace this file in one step"}, given->output)
      .FormatOption(given->format)
      .Check([=] { return CheckFleetDays(given->days); });
  AddDigestCommand(root);
}

}  // namespace sadvise::cli
