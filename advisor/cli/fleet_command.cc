// `sadvise fleet` and `digest`.
#include <unistd.h>

#include <algorithm>

#include "advisor/cli/commands.h"
#include "advisor/cli/show.h"
#include "advisor/fleet/accounting.h"
#include "advisor/fleet/digest.h"
#include "advisor/fleet/gather.h"
#include "advisor/fleet/wording.h"
#include "advisor/history/packed_folder.h"
#include "advisor/history/spool.h"
#include "common/base/quantities.h"

namespace sadvise::cli {
namespace {

constexpr std::size_t kTopForPeople = 10;
constexpr std::size_t kTopForPrograms = 1000;

struct FleetArguments {
  std::optional<std::uint32_t> days;
  std::optional<std::int64_t> since;  // the start of a day
  std::optional<std::int64_t> until;  // likewise; that day counts
  fleet::Filter filter;
  bool mine = false;
  std::uint32_t accounting_seconds = 20;
  std::optional<std::uint32_t> top;
  fleet::FleetFormat format = fleet::FleetFormat::kText;
  std::string output;
};

struct DigestArguments {
  std::uint32_t days = 7;
  fleet::DigestRules rules;
  OutputFormat format = OutputFormat::kText;
};

constexpr std::int64_t kDaySeconds = 86'400;

Result<> ReadDate(const std::string& text, std::optional<std::int64_t>& unix_seconds) {
  std::tm day{};
  const char* end = strptime(text.c_str(), "%Y-%m-%d", &day);
  unix_seconds = timegm(&day);
  // timegm takes the 30th of February for a day in March.
  if (end != nullptr && *end == '\0' && unix_seconds >= 0 && FormatUtc(*unix_seconds, "%F") == text)
    return {};
  return Fail("'{}' is not a date; write it as 2026-03-31", text);
}

fleet::Period PeriodOf(const FleetArguments& given) {
  const std::int64_t now = std::time(nullptr);
  if (!given.since && !given.until) return {now, given.days.value_or(30)};
  const std::int64_t last_day = given.until.value_or(now / kDaySeconds * kDaySeconds);
  const std::int64_t days =
      given.since ? (last_day - *given.since) / kDaySeconds + 1 : given.days.value_or(30);
  return {last_day + kDaySeconds - 1, static_cast<std::uint32_t>(std::max<std::int64_t>(days, 0)),
          true};
}

Result<> ShowFleet(const FleetArguments& given) {
  const auto site = LoadSiteConfig(SiteConfigPath());
  constexpr std::array kWriters{fleet::FleetText, fleet::FleetJson, fleet::FleetCsv,
                                fleet::FleetHtml, fleet::FleetPrometheus};
  const bool for_people =
      given.format == fleet::FleetFormat::kText || given.format == fleet::FleetFormat::kHtml;
  const fleet::Period period = PeriodOf(given);
  const std::size_t top = given.top.value_or(for_people ? kTopForPeople : kTopForPrograms);
  fleet::FleetAggregator aggregator(period, top, given.filter);
  const auto add = [&](fleet::UserRuns user) { aggregator.Add(std::move(user)); };
  Result<> read = site.and_then([&](const SiteConfig& config) -> Result<> {
    if (given.mine) {
      const Path records = history::Spool(config.spool).RecordFolder(getuid());
      if (const auto sound = history::CheckPacks(records, getuid()); !sound)
        Complain(sound.error());
      fleet::GatherOwnRuns(config, period, add);
    }
    return given.mine ? Result<>{}
                      : fleet::GatherRuns(config, period, add).map_error([](const Error& error) {
                          return Error{error.message + ". For your own runs, give --mine"};
                        });
  });
  // On a site's first day there is only Slurm's accounting.
  std::error_code unknown;
  const bool no_index = site ? !std::filesystem::exists(site->index, unknown) && !unknown
                             : !HasSiteConfig(SiteConfigPath());
  if (!read && !no_index) return read;
  fleet::Fleet fleet = std::move(aggregator).Finish();
  fleet.gaps.no_index = !read;
  fleet.accounting =
      fleet::ReadAccounting(fleet, given.mine ? std::optional(getuid()) : std::nullopt,
                            std::chrono::seconds(given.accounting_seconds), top);
  if (!read && !fleet.accounting) return read;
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
  Command command =
      root.Add("fleet", "Show the GPU-hours that the site lost and saved",
               [=] { return ShowFleet(*given); })
          .Option({"--days", "N", "How far to look back; 30 by default"}, given->days)
          .Option({"--top", "N", "The rows of each list; 10 in text and HTML, else 1000"},
                  given->top)
          .Option({"-o,--output", "FILE", "Replace this file in one step"}, given->output)
          .FormatOption(given->format)
          .Read({"--since", "DATE", "The first day to count, in UTC, as 2026-03-01"},
                [=](const std::string& text) { return ReadDate(text, given->since); })
          .Read({"--until", "DATE", "The last day to count"},
                [=](const std::string& text) { return ReadDate(text, given->until); })
          .Flag("--mine", "Only your own runs; any user can do this, on a login node too",
                given->mine)
          .Option({"--accounting-seconds", "N",
                   "The most time for reading sacct; 20 by default, 0 for none"},
                  given->accounting_seconds)
          .Check([=]() -> Result<> {
            if (given->since && given->days) return Fail("give --since or --days, not both");
            if (given->since && PeriodOf(*given).days == 0)
              return Fail("--since is after the last day; give an earlier one");
            return CheckFleetDays(PeriodOf(*given).days);
          });
  for (const fleet::Dimension dimension : Enumerators<fleet::Dimension>()) {
    std::string name(Name(dimension));
    std::ranges::replace(name, '_', '-');
    const bool is_gpu = dimension == fleet::Dimension::kGpuType;
    command.Read(
        {"--" + name, "NAME",
         is_gpu ? "Only runs on GPUs with this in their name, such as h100"
                : "Only runs with this " + name},
        [=](const std::string& text) { return ReadValue(text, given->filter[dimension]); });
  }
  AddDigestCommand(root);
}

}  // namespace sadvise::cli
