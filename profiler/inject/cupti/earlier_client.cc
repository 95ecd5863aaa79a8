#include "profiler/inject/cupti/earlier_client.h"

#include <algorithm>
#include <vector>

#include "common/interpose/loaded_module.h"

namespace sadvise::inject::cupti {

using interpose::Word;

// NOLINTBEGIN(performance-no-int-to-ptr): CUPTI's memory is read as integers

bool RegisterUnlessTaken(const CuptiApi& api, CUpti_BuffersCallbackRequestFunc on_requested,
                         CUpti_BuffersCallbackCompleteFunc on_completed) {
  const auto cupti = interpose::LoadedModule::Opened(api.library);
  const std::span<const Word> data = cupti ? cupti->ZeroedData() : std::span<Word>();
  const std::vector<Word> before(data.begin(), data.end());
  api.register_buffers(on_requested, on_completed);
  const auto displaced_by = [&](auto ours) {
    const auto place = static_cast<std::size_t>(
        std::ranges::find(data, reinterpret_cast<Word>(ours)) - data.begin());
    return reinterpret_cast<decltype(ours)>(place < before.size() ? before[place] : 0);
  };
  const auto their_on_requested = displaced_by(on_requested);
  const auto their_on_completed = displaced_by(on_completed);
  if (their_on_requested == nullptr || their_on_completed == nullptr) return true;
  api.register_buffers(their_on_requested, their_on_completed);
  return false;
}

// NOLINTEND(performance-no-int-to-ptr)

}  // namespace sadvise::inject::cupti
