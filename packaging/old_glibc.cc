// What Debian's static yaml-cpp and Expat take from a glibc newer than 2.28.
#include <sys/random.h>

#include <cstdlib>

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier): glibc's names
extern "C" {

char __libc_single_threaded = 0;  // "there may be threads" is always safe

// Expat asks for the 8 bytes of a salt. Up to 256 come whole.
void arc4random_buf(void* buffer, std::size_t bytes) noexcept {
  if (getrandom(buffer, bytes, 0) != static_cast<ssize_t>(bytes)) std::abort();
}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
