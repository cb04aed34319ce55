#include <gtest/gtest.h>

#include <fstream>
#include <iterator>

#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform_files.hpp>
#include <prefab/core/detail/platform_thread.hpp>

#include "support/fails_with.hpp"
#include "support/full_disk.hpp"
#include "support/scratch_folder.hpp"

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

TEST_F(Files, AFileIsReplacedUnderItsReaderWhoKeepsTheOldBytes) {
  write(path_, "old").value();
  std::error_code error;
  detail::File reader = detail::open_to_read(path_, error);
  write(path_, "new").value();
  EXPECT_EQ(contents(), "new");
  EXPECT_EQ(std::fgetc(reader.get()), 'o');
  reader.reset();
  EXPECT_EQ(files_in_folder(), 1);
}

TEST_F(Files, AReadOnlyFileIsReplaced) {
  write(path_, "old").value();
  fs::permissions(path_, fs::perms::owner_read);
  write(path_, "new").value();
  EXPECT_EQ(contents(), "new");
  EXPECT_EQ(files_in_folder(), 1);
}

TEST_F(Files, AllPathsOfAFileHaveOneRealPathEvenBeforeItExists) {
  fs::create_directory(folder_.path() / "inner");
  const fs::path real = detail::real_path(folder_.path() / "inner/.." / path_.filename());
  write(path_, "").value();
  EXPECT_EQ(real, detail::real_path(path_));
}

#if defined(_WIN32)
// The standard library's streams keep others from renaming a file.
TEST_F(Files, AReaderThatBlocksTheFileIsWaitedForAndThenReported) {
  write(path_, "old").value();
  std::ifstream reader(path_);
  EXPECT_TRUE(fails_with(write(path_, "new"), ErrorCode::io, "another program has it open"));
  EXPECT_EQ(contents(), "old");
  EXPECT_EQ(files_in_folder(), 1);

  const detail::JoiningThread closer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    reader.close();
  });
  write(path_, "new").value();
  EXPECT_EQ(contents(), "new");
}
#else
TEST_F(Files, ALinkIsFollowedAndPermissionsAreKept) {
  write(path_, "old").value();
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path_, private_file);
  fs::create_symlink(path_, folder_.path() / "link");
  write(folder_.path() / "link", "new").value();
  EXPECT_EQ(contents(), "new");
  EXPECT_EQ(fs::status(path_).permissions(), private_file);
}
#endif

#if defined(GTEST_HAS_DEATH_TEST) && !defined(_WIN32)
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
