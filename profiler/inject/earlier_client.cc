#include "profiler/inject/earlier_client.h"

#include <link.h>

#include <algorithm>
#include <span>
#include <vector>

namespace sadvise {
namespace {

using Word = std::uintptr_t;

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers

// The part of a library's data that starts out as zeros.
std::span<const Word> ZeroedData(void* library) {
  struct Search {
    link_map* map = nullptr;
    std::span<const Word> words;
  } search;
  if (dlinfo(library, RTLD_DI_LINKMAP, &search.map) != 0) return {};
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* argument) {
        auto& [map, words] = *static_cast<Search*>(argument);
        if (module->dlpi_addr != map->l_addr) return 0;
        for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD || segment.p_memsz <= segment.p_filesz) continue;
          const Word start = module->dlpi_addr + segment.p_vaddr;
          const Word first = (start + segment.p_filesz) / sizeof(Word);
          words = {reinterpret_cast<const Word*>(first * sizeof(Word)),
                   (start + segment.p_memsz) / sizeof(Word) - first};
        }
        return 1;
      },
      &search);
  return search.words;
}

}  // namespace

bool RegisterUnlessTaken(const CuptiApi& api, CUpti_BuffersCallbackRequestFunc lend,
                         CUpti_BuffersCallbackCompleteFunc take_back) {
  const std::span<const Word> data = ZeroedData(api.library);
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

}  // namespace sadvise
