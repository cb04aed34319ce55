// A short, seeded run of the bundle fuzzer's checks, which end the program if one fails.
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <random>
#include <string>

#include <prefab/core/detail/files.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

class ForgedBundle : public testing::TestWithParam<const char*> {};

TEST_P(ForgedBundle, IsRefusedOrPlaysAlsoWhenMigrated) {
  const std::filesystem::path folder = PREFAB_SOURCE_DIR "/tests/compat/v2";
  const std::string bytes = prefab::detail::read_file(folder / GetParam(), 1U << 20U).value();
  std::mt19937 engine(1);
  for (int forgery = 0; forgery < 200; ++forgery) {
    std::string forged = bytes;
    forged[engine() % (forged.size() / 4) * 4] = static_cast<char>(engine() % 12);
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(forged.data()), forged.size());
  }
}

INSTANTIATE_TEST_SUITE_P(Stored, ForgedBundle,
                         testing::Values("game_flat_plain.pfb", "game_calls_plain.pfb"));

}  // namespace
