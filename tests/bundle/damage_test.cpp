#include <gtest/gtest.h>

#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/detail/envelope.hpp>
#include <prefab/bundle/library.hpp>
#include <prefab/core/detail/sizes.hpp>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::test {
namespace {

using detail::Header;

/// The parameter is the compression level.
class Damage : public testing::TestWithParam<int> {
 protected:
  template <class Edit>
  Result<Bundle> load_with_header(const Edit& edit, const LoadOptions& options = {}) {
    std::vector<std::byte> edited = bytes_;
    auto header = detail::load<Header>(edited.data());
    edit(header);
    detail::store(edited.data(), header);
    detail::write_checksum(edited);
    return library_.load(edited, options);
  }

  Library library_{specimen::schema()};
  std::vector<std::byte> bytes_ =
      bake(specimen::prefabs(library_.registry()), {.level = GetParam()}).value();
};

TEST_P(Damage, TruncationAtEveryLengthIsRefused) {
  for (std::size_t size = 0; size < bytes_.size(); ++size) {
    const std::vector<std::byte> start(bytes_.data(), bytes_.data() + size);
    ASSERT_TRUE(fails_with(library_.load(start), ErrorCode::damaged_bundle,
                           size == 0 ? "empty" : "cut short"))
        << size;
  }
  EXPECT_TRUE(library_.prefabs().empty());
}

TEST_P(Damage, EveryOneBitFlipIsRefused) {
  for (std::size_t bit = 0; bit < bytes_.size() * 8; ++bit) {
    bytes_[bit / 8] ^= std::byte{1} << (bit % 8);
    const bool is_newer = detail::load<Header>(bytes_.data()).version > format_version;
    ASSERT_TRUE(fails_with(library_.load(bytes_),
                           is_newer ? ErrorCode::newer_format : ErrorCode::damaged_bundle))
        << bit;
    bytes_[bit / 8] ^= std::byte{1} << (bit % 8);
  }
  EXPECT_TRUE(library_.load(bytes_));
}

TEST_P(Damage, TrailingBytesAreRefused) {
  bytes_.resize(bytes_.size() + 8);
  EXPECT_TRUE(fails_with(library_.load(bytes_), ErrorCode::damaged_bundle, "too long"));
  EXPECT_TRUE(fails_with(load_with_header([](Header& header) { header.stored_size += 8; }),
                         ErrorCode::damaged_bundle));
}

TEST_P(Damage, ANewerFormatIsRefusedByItsNumber) {
  EXPECT_TRUE(fails_with(load_with_header([](Header& header) { header.version = 41; }),
                         ErrorCode::newer_format,
                         "format version 41, and this release reads up to version 2"));
}

TEST_P(Damage, ADeclaredTerabyteIsNeverAllocated) {
  const auto declare = [](Header& header) { header.body_size = std::uint64_t{1} << 40U; };
  EXPECT_TRUE(
      fails_with(load_with_header(declare), ErrorCode::limit, "declares 1099511627776 bytes"));
  EXPECT_TRUE(fails_with(load_with_header(declare, {.max_bytes = ~std::uint64_t{0}}),
                         sizeof(void*) < 8 ? ErrorCode::limit : ErrorCode::damaged_bundle));
}

TEST_P(Damage, ADeclaredSizeIsNotCutTo32Bits) {
  EXPECT_FALSE(load_with_header([](Header& header) { header.body_size += std::uint64_t{1} << 32U; },
                                {.max_bytes = ~std::uint64_t{0}}));
  EXPECT_FALSE(
      load_with_header([](Header& header) { header.stored_size += std::uint64_t{1} << 32U; }));
  EXPECT_FALSE(
      load_with_header([](Header& header) { header.metadata_size += std::uint64_t{1} << 32U; }));
}

TEST_P(Damage, TheHeaderAgreesWithTheBody) {
  using Edit = void (*)(Header&);
  for (const Edit edit : std::initializer_list<Edit>{
           [](Header& header) { header.version = 0; },
           [](Header& header) { header.compression = detail::Compression{2}; },
           [](Header& header) { header.body_size -= 8; },
           [](Header& header) { header.body_size += 8; },
           [](Header& header) { header.metadata_size = header.body_size + 1; },
           [](Header& header) { header.metadata_size = ~std::uint64_t{0}; },
           [](Header& header) { header.metadata_size -= 1; }}) {
    EXPECT_TRUE(fails_with(load_with_header(edit), ErrorCode::damaged_bundle));
  }
}

TEST_P(Damage, ReadingItsInfoMakesTheSameChecks) {
  bytes_.back() ^= std::byte{1};
  EXPECT_TRUE(fails_with(detail::read_bundle_info(bytes_), ErrorCode::damaged_bundle, "checksum"));
}

INSTANTIATE_TEST_SUITE_P(Levels, Damage, testing::Values(0, 3));

TEST(OtherFiles, AreRefusedForWhatTheyAre) {
  Library library(specimen::schema());
  const auto load_text = [&](std::string_view text) {
    return library.load(std::as_bytes(std::span(text)));
  };
  EXPECT_TRUE(
      fails_with(load_text("prefabs: {}\n"), ErrorCode::damaged_bundle, "another kind of file"));
  EXPECT_TRUE(fails_with(load_text("version https://git-lfs.github.com/spec/v1\n"),
                         ErrorCode::damaged_bundle, "git lfs pull"));
}

// The sanitizers are the other half of this test: whatever loads is read from end to end.
TEST(WrongContents, AChangeToAnyWordOfTheStreamsIsRefusedOrHarmless) {
  Library library(specimen::schema());
  for (const bool flatten : {true, false}) {
    const std::vector<std::byte> sound =
        bake(specimen::prefabs(library.registry()), {0, flatten}).value();
    const std::size_t streams =
        sizeof(Header) +
        detail::align_up(detail::to_size(detail::load<Header>(sound.data()).metadata_size), 8);
    for (std::size_t at = streams; at < sound.size(); at += 4) {
      std::vector<std::byte> bytes = sound;
      detail::store(&bytes[at], detail::load<std::uint32_t>(&bytes[at]) + 1);
      detail::write_checksum(bytes);
      const Result<Bundle> bundle = library.load(bytes);
      if (!bundle) {
        const ErrorCode code = bundle.error().code;
        ASSERT_TRUE(code == ErrorCode::damaged_bundle || code == ErrorCode::limit) << at;
        continue;
      }
      for (const Prefab prefab : bundle->prefabs()) {
        EXPECT_TRUE(prefab.buffer()->is_relative());
        EXPECT_NE(prefab.buffer()->to_string(), "");
      }
      library.unload(*bundle).value();
    }
  }
}

}  // namespace
}  // namespace prefab::test
