#include "plugin/spank/mailbox.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

namespace sadvise::spank {
namespace {

constexpr std::size_t kMostTextBytes = std::size_t{32} << 10;
constexpr std::size_t kMostDescriptors = 2;

struct Envelope {
  explicit Envelope(std::string& text) : content{text.data(), text.size()} {}

  iovec content;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMostDescriptors * sizeof(int))> control{};
  msghdr header{.msg_iov = &content,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

}  // namespace

Mailbox::Mailbox() {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data());
  slot_ = Descriptor(ends[0]);
  door_ = Descriptor(ends[1]);
}

void Mailbox::Put(const Letter& letter) const {
  std::string text = letter.text;
  Envelope envelope(text);
  const std::size_t count = std::min(letter.descriptors.size(), kMostDescriptors);
  cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
  *rights = {
      .cmsg_len = CMSG_LEN(count * sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  for (std::size_t i = 0; i < count; ++i) {
    const int number = letter.descriptors[i].get();
    std::memcpy(CMSG_DATA(rights) + i * sizeof number, &number, sizeof number);
  }
  envelope.header.msg_controllen = count > 0 ? CMSG_SPACE(count * sizeof(int)) : 0;
  sendmsg(slot_.get(), &envelope.header, MSG_NOSIGNAL);  // the reader finds it missing
}

std::optional<Letter> Mailbox::Read(std::chrono::milliseconds patience) const {
  pollfd waiting{door_.get(), POLLIN, 0};
  while (door_ && poll(&waiting, 1, static_cast<int>(patience.count())) < 0 && errno == EINTR) {
  }
  Letter letter{std::string(kMostTextBytes, '\0')};
  Envelope envelope(letter.text);
  const ssize_t size = recvmsg(door_.get(), &envelope.header, MSG_PEEK | MSG_CMSG_CLOEXEC);
  if (size < 0) return std::nullopt;
  letter.text.resize(size);
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header)) {
    for (std::size_t at = 0; CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int)) {
      int number = -1;
      std::memcpy(&number, CMSG_DATA(rights) + at, sizeof number);
      letter.descriptors.emplace_back(number);
    }
  }
  return letter;
}

}  // namespace sadvise::spank
