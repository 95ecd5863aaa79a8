#include "common/interpose/loaded_module.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>

namespace sadvise {
namespace {

// The loader keeps a module's imports writable until it has filled in the last.
TEST(LoadedModule, OverwritingLeavesAWritablePageWritable) {
  const auto page_size = static_cast<std::size_t>(getpagesize());
  void* page = mmap(nullptr, page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::array<ElfW(Phdr), 2> segments{
      {{.p_type = PT_LOAD, .p_flags = PF_R | PF_W, .p_memsz = page_size},
       {.p_type = PT_GNU_RELRO, .p_memsz = page_size}}};
  const interpose::LoadedModule module(
      {reinterpret_cast<interpose::Word>(page), "", segments.data(), segments.size()});
  auto* words = static_cast<interpose::Word*>(page);
  ASSERT_TRUE(module.Overwrite(words, 1));
  words[1] = 2;
  mprotect(page, page_size, PROT_READ);
  ASSERT_TRUE(module.Overwrite(words + 2, 3));
  EXPECT_EQ(std::vector(words, words + 3), (std::vector<interpose::Word>{1, 2, 3}));
  munmap(page, page_size);
}

}  // namespace
}  // namespace sadvise
