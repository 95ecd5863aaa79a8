#include "profiler/inject/earlier_client.h"

#include <algorithm>
#include <vector>

#include "profiler/inject/loaded_module.h"

namespace sadvise::inject {

// NOLINTBEGIN(performance-no-int-to-ptr): CUPTI's memory is read as integers

bool RegisterUnlessTaken(const CuptiApi& api, CUpti_BuffersCallbackRequestFunc lend,
                         CUpti_BuffersCallbackCompleteFunc take_back) {
  const auto cupti = LoadedModule::Opened(api.library);
  const std::span<const Word> data = cupti ? cupti->ZeroedData() : std::span<Word>();
  const std::vector<Word> before(data.begin(), data.end());
  api.register_buffers(lend, take_back);
  const auto displaced_by = [&](auto ours) {
    const auto place = static_cast<std::size_t>(
        std::ranges::find(data, reinterpret_cast<Word>(ours)) - data.begin());
    return reinterpret_cast<decltype(ours)>(place < before.size() ? before[place] : 0);
  };
  const auto their_lend = displaced_by(lend);
  const auto their_take_back = displaced_by(take_back);
  if (their_lend == nullptr || their_take_back == nullptr) return true;
  api.register_buffers(their_lend, their_take_back);
  return false;
}

// NOLINTEND(performance-no-int-to-ptr)

}  // namespace sadvise::inject
