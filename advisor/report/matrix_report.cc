#include "advisor/report/report.h"

namespace sadvise::report {

std::string ReportMatrix(const assess::Assessment& assessment) {
  static const TrafficMatrix kEmpty;
  const TrafficMatrix& matrix =
      assessment.communication ? assessment.communication->matrix : kEmpty;
  std::string text = Format(
      "%%MatrixMarket matrix coordinate integer general\n"
      "% Bytes from row to column; row 1 is rank 0. {:.0f} more went to receivers not on record.\n"
      "{} {} {}\n",
      matrix.dropped_bytes, matrix.ranks, matrix.ranks, matrix.flows.size());
  for (const Flow& flow : matrix.flows)
    text += Format("{} {} {:.0f}\n", flow.from + 1, flow.to + 1, flow.bytes);
  return text;
}

}  // namespace sadvise::report
