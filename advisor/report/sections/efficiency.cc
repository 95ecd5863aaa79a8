#include "advisor/report/section.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

Content EfficiencyContent(const assess::Assessment& assessment) {
  if (!assessment.projections.efficiency) return {};
  const model::Efficiency& shares = *assessment.projections.efficiency;
  const std::string text = Format(
      "{} of the GPU's peak arithmetic was delivered. Lost: {}link {}, network {}, launches {}, "
      "host {}.",
      shares.delivered ? FormatShare(*shares.delivered) : "At most " + FormatShare(shares.at_most),
      shares.delivered
          ? Format("kernels below peak {}, ", FormatShare(shares.kernels))
          : Format("narrow or short kernels {}, ", FormatShare(shares.kernels - shares.at_most)),
      FormatShare(shares.link), FormatShare(shares.network), FormatShare(shares.launch),
      FormatShare(shares.host));
  return {"Efficiency", {Paragraph{text}}};
}

Json EfficiencyJson(const std::optional<model::Efficiency>& shares) {
  if (!shares) return nullptr;
  return {{"delivered", shares->delivered}, {"kernels", shares->kernels}, {"link", shares->link},
          {"network", shares->network},     {"launch", shares->launch},   {"host", shares->host},
          {"at_most", shares->at_most}};
}

void AddEfficiencyJson(const assess::Assessment& assessment, Json& document) {
  document["efficiency"] = EfficiencyJson(assessment.projections.efficiency);
}

}  // namespace

const Section kEfficiencySection{EfficiencyContent, AddEfficiencyJson};

}  // namespace sadvise::report
