#include "profiler/inject/cupti/later_client.h"

#include <array>
#include <utility>

#include "common/base/dynamic_symbol.h"
#include "common/interpose/redirect.h"

namespace sadvise::inject::cupti {
namespace {

using interpose::Word;

// Whatever a client may call first to change CUPTI's state.
constexpr std::array kNames{"cuptiSubscribe",
                            "cuptiSubscribe_v2",
                            "cuptiActivityRegisterCallbacks",
                            "cuptiActivityRegisterTimestampCallback",
                            "cuptiActivitySetAttribute",
                            "cuptiActivityEnable",
                            "cuptiActivityEnableAndDump",
                            "cuptiActivityEnableContext",
                            "cuptiActivityEnableHWTrace",
                            "cuptiSetThreadIdType",
                            "cuptiProfilerInitialize",
                            "cuptiFinalize"};

// Each of them takes at most four integers or pointers, which travel in registers.
using Call = int (*)(Word, Word, Word, Word);

std::array<Call, kNames.size()> originals;
void (*before)() noexcept = nullptr;

template <std::size_t kIndex>
int Forward(Word a, Word b, Word c, Word d) {
  before();
  return originals[kIndex](a, b, c, d);
}

template <std::size_t... kIndices>
constexpr std::array<Call, kNames.size()> Forwarders(std::index_sequence<kIndices...> /*all*/) {
  return {Forward<kIndices>...};
}
constexpr auto kForwarders = Forwarders(std::make_index_sequence<kNames.size()>());

}  // namespace

bool InterceptLaterClients(void* cupti_library, void (*before_call)() noexcept) {
  before = before_call;
  interpose::Replacements replacements;
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    if (Bind(cupti_library, kNames[i], originals[i]))
      replacements[reinterpret_cast<Word>(originals[i])] = reinterpret_cast<Word>(kForwarders[i]);
  }
  const auto cupti = interpose::LoadedModule::Opened(cupti_library);
  return cupti && interpose::Redirect(*cupti, replacements);
}

}  // namespace sadvise::inject::cupti
