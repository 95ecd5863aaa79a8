// CUPTI's activity records as events.
#pragma once

#include <cupti.h>

#include <algorithm>
#include <span>

#include "profiler/inject/core/source_data.h"

namespace sadvise::inject::cupti {

void ReduceRecord(const CUpti_Activity& record, reduce::Reducer& reducer, core::RecordFacts& facts);

// The records of one of CUPTI's buffers.
class CuptiRecords final : public core::RecordBatch {
 public:
  explicit CuptiRecords(std::span<const CUpti_Activity* const> records) : records_(records) {}

  std::size_t size() const override { return records_.size(); }
  std::size_t CountPagingRecords() const override {
    return std::ranges::count(records_, CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER,
                              [](const CUpti_Activity* record) { return record->kind; });
  }
  void Reduce(std::size_t index, reduce::Reducer& reducer,
              core::RecordFacts& facts) const override {
    ReduceRecord(*records_[index], reducer, facts);
  }

 private:
  std::span<const CUpti_Activity* const> records_;
};

}  // namespace sadvise::inject::cupti
