#include "profiler/inject/intercept.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
namespace sadvise {
namespace {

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
using Word = std::uintptr_t;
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

class Module {
 public:
  explicit Module(const dl_phdr_info& info)
      : base_(info.dlpi_addr), segments_(info.dlpi_phdr, info.dlpi_phnum) {}

  // Stores `value` at `place`, if that is in this module, whatever the page's protection.
  bool Overwrite(Word* place, Word value) const {
    const Word offset = reinterpret_cast<Word>(place) - base_;
    const auto page_size = static_cast<Word>(getpagesize());
    int protection = PROT_NONE;
    for (const auto& segment : segments_) {
      if (offset - segment.p_vaddr >= segment.p_memsz) continue;
      if (segment.p_type == PT_LOAD) {
        protection = PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                     ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
      }
      // The loader protects only the whole pages of this range.
      if (segment.p_type == PT_GNU_RELRO &&
          offset / page_size < (segment.p_vaddr + segment.p_memsz) / page_size) {
        protection = PROT_READ;
      }
    }
    if (protection == PROT_NONE) return false;
    void* page = reinterpret_cast<void*>(reinterpret_cast<Word>(place) / page_size * page_size);
    if (mprotect(page, page_size, protection | PROT_WRITE) != 0) return false;
    __atomic_store_n(place, value, __ATOMIC_SEQ_CST);
    mprotect(page, page_size, protection);
    return true;
  }

  // Redirects the imports that are already bound. Others will be found through the symbol table.
  bool RedirectImports() const {
    bool redirected = true;
    for (const auto& [table, size] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
      const Word address = Dynamic(table);
      if (address == 0) continue;
      // glibc makes these addresses absolute as it loads, except in read-only modules.
      const std::span relocations(
          reinterpret_cast<const ElfW(Rela)*>(address < base_ ? address + base_ : address),
          Dynamic(size) / sizeof(ElfW(Rela)));
      // Relative relocations come first, name no symbol, and number millions in PyTorch.
      const std::size_t relative = table == DT_RELA ? Dynamic(DT_RELACOUNT) : 0;
      for (const auto& relocation : relocations.subspan(std::min(relative, relocations.size()))) {
        const Word place = base_ + relocation.r_offset;
        if (ELF64_R_SYM(relocation.r_info) == 0 || place % alignof(Word) != 0) continue;
        Word* slot = reinterpret_cast<Word*>(place);
        for (std::size_t i = 0; i < originals.size(); ++i) {
          if (originals[i] != nullptr && *slot == reinterpret_cast<Word>(originals[i])) {
            redirected &= Overwrite(slot, reinterpret_cast<Word>(kForwarders[i]));
          }
        }
      }
    }
    return redirected;
  }

 private:
  Word Dynamic(ElfW(Sxword) tag) const {
    for (const auto& segment : segments_) {
      if (segment.p_type != PT_DYNAMIC) continue;
      for (const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(base_ + segment.p_vaddr);
           entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == tag) return entry->d_un.d_val;
      }
    }
    return 0;
  }

  Word base_;
  std::span<const ElfW(Phdr)> segments_;
};

struct Walk {
  Word cupti_base = 0;
  std::array<ElfW(Sym)*, kNames.size()> symbols{};
  bool redirected = true;
};

int Visit(dl_phdr_info* info, std::size_t /*size*/, void* argument) {
  Walk& walk = *static_cast<Walk*>(argument);
  const Module module(*info);
  if (info->dlpi_addr != walk.cupti_base) {
    walk.redirected &= module.RedirectImports();
    return 0;
  }
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    if (walk.symbols[i] == nullptr) continue;
    walk.redirected &= module.Overwrite(&walk.symbols[i]->st_value,
                                        reinterpret_cast<Word>(kForwarders[i]) - walk.cupti_base);
  }
  return 0;
}

}  // namespace

bool InterceptOtherClients(void* cupti_library, void (*before_call)() noexcept) {
  before = before_call;
  link_map* cupti = nullptr;
  if (dlinfo(cupti_library, RTLD_DI_LINKMAP, &cupti) != 0) return false;
  Walk walk{.cupti_base = cupti->l_addr};
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    void* function = dlsym(cupti_library, kNames[i]);
    Dl_info info{};
    void* symbol = nullptr;
    if (function == nullptr || dladdr1(function, &info, &symbol, RTLD_DL_SYMENT) == 0 ||
        reinterpret_cast<Word>(info.dli_fbase) != walk.cupti_base) {
      continue;
    }
    originals[i] = reinterpret_cast<Call>(function);
    walk.symbols[i] = static_cast<ElfW(Sym)*>(symbol);
  }
  dl_iterate_phdr(Visit, &walk);
  return walk.redirected;
}

}  // namespace sadvise
// NOLINTEND(performance-no-int-to-ptr)
