#include "advisor/cli/show.h"
#include "advisor/cli/site_commands.h"
#include "advisor/service/checks.h"

namespace sadvise {

Result<> Doctor(OutputFormat format) {
  Json list = Json::array();
  std::string text;
  std::size_t faults = 0;
  for (const Check& check : CheckInstallation(ThisInstallation())) {
    list.push_back({{"subject", check.subject}, {"state", check.state}, {"text", check.text}});
    text += Printable(Format("{:<8}{:<12}{}", Name(check.state), check.subject, check.text)) + "\n";
    faults += check.state == Health::kFault ? 1 : 0;
  }
  return Show(format, {{"checks", list}}, text).and_then([&]() -> Result<> {
    if (faults == 0) return {};
    return Fail("faults found: {}; each says how to mend it", faults);
  });
}

}  // namespace sadvise
