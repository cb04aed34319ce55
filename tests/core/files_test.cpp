#include <gtest/gtest.h>

#include <iterator>

#include <prefab/core/detail/files.hpp>

#include "support/fails_with.hpp"
#include "support/full_disk.hpp"
#include "support/scratch_folder.hpp"

#if !defined(_WIN32)
#include <sys/resource.h>

#include <csignal>
#endif

namespace prefab::test {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  static Result<> write(const fs::path& path, std::string_view text) {
    return detail::write_file(path, std::as_bytes(std::span(text)));
  }
  std::string contents() const { return detail::read_file(path_, 1000).value(); }
  std::ptrdiff_t files_in_folder() const {
    return std::distance(fs::directory_iterator(folder_.path()), {});
  }

  ScratchFolder folder_;
  const fs::path path_ = folder_.path() / detail::from_utf8("größe.pfb");
};

TEST_F(Files, WritingReplacesTheFileAndLeavesNothingElse) {
  write(path_, "a long first version").value();
  write(path_, std::string_view("\r\n\0", 3)).value();
  EXPECT_EQ(contents(), std::string_view("\r\n\0", 3));
  EXPECT_EQ(files_in_folder(), 1);
}

TEST_F(Files, ReadingIsHeldToALimit) {
  write(path_, "12345").value();
  EXPECT_TRUE(detail::read_file(path_, 5));
  EXPECT_TRUE(fails_with(detail::read_file(path_, 4), ErrorCode::limit, "größe.pfb"));
}

TEST_F(Files, AnErrorNamesThePath) {
  EXPECT_TRUE(fails_with(detail::read_file(path_, 5), ErrorCode::io, "größe.pfb"));
  EXPECT_TRUE(fails_with(detail::read_file(folder_.path(), 5), ErrorCode::io, "cannot read"));
  EXPECT_TRUE(fails_with(write(path_ / "inside", ""), ErrorCode::io, "größe.pfb/inside"));
  EXPECT_TRUE(fails_with(write(folder_.path(), ""), ErrorCode::io, "it is a folder"));
}

#if !defined(_WIN32)
TEST_F(Files, ALinkIsFollowedAndPermissionsAreKept) {
  write(path_, "old").value();
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path_, private_file);
  fs::create_symlink(path_, folder_.path() / "link");
  write(folder_.path() / "link", "new").value();
  EXPECT_EQ(contents(), "new");
  EXPECT_EQ(fs::status(path_).permissions(), private_file);
}

TEST_F(Files, AFullDiskLeavesTheEarlierFileWhole) {
  write(path_, "old").value();
  const auto write_too_much = [&] {
    limit_file_size(SIG_IGN);
    std::_Exit(fails_with(write(path_, std::string(100'000, 'x')), ErrorCode::io) ? 0 : 1);
  };
  EXPECT_EXIT(write_too_much(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(contents(), "old");
  EXPECT_EQ(files_in_folder(), 1);
}

TEST_F(Files, AKillInMidWriteLeavesTheEarlierFileWhole) {
  write(path_, "old").value();
  const auto die_writing = [&] {
    limit_file_size([](int) { std::raise(SIGKILL); });
    write(path_, std::string(100'000, 'x')).value();
  };
  EXPECT_EXIT(die_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(contents(), "old");
}
#endif

}  // namespace
}  // namespace prefab::test
