#include <gtest/gtest.h>

#include <cmath>

#include <prefab/bundle/detail/metadata.hpp>

#include "bundle/forgery.hpp"
#include "support/formulas.hpp"

namespace prefab::test {
namespace {

using specimen::Op;

/// A buffer with no entities, the parameter `level`, and one formula.
class ForgedFormula : public Forgery {
 protected:
  ForgedFormula() {
    metadata_.version = 2;
    metadata_.buffers = {{.parameters = {{"level", i32_}}, .formulas = {{i32_, 0, {{}}}}}};
    add_piece(std::int32_t{1});
    add_piece(std::uint64_t{0});
  }
  detail::FormulaRecord& formula() { return metadata_.buffers[0].formulas[0]; }
  testing::AssertionResult has_bad_steps(std::vector<detail::StepRecord> steps, const char* words) {
    formula().steps = std::move(steps);
    return is_damaged(words);
  }

  const std::uint32_t i32_ = type("i32");
};

TEST_F(ForgedFormula, ItsStepsComeToOneNumberFromEarlierSources) {
  EXPECT_TRUE(load());
  EXPECT_TRUE(has_bad_steps({}, "one result"));
  EXPECT_TRUE(has_bad_steps({{}, {}}, "one result"));
  EXPECT_TRUE(has_bad_steps({{}, {Op::add}}, "lacks an operand"));
  EXPECT_TRUE(has_bad_steps(std::vector<detail::StepRecord>(81), "limit of 80"));
  EXPECT_TRUE(has_bad_steps({{Op::number, std::nan("")}}, "not finite"));
  EXPECT_TRUE(has_bad_steps({{static_cast<Op>(200)}}, "unknown"));
  EXPECT_TRUE(has_bad_steps({{Op::source, 0, {1, 0, i32_}}}, "no parameter 1"));
  EXPECT_TRUE(has_bad_steps({{Op::source, 0, {0, 4, i32_}}}, "no whole i32 at offset 4"));
  EXPECT_TRUE(has_bad_steps({{Op::source, 0, {0, 0, type("string")}}}, "counts with a string"));
  EXPECT_TRUE(has_bad_steps({{.operation = Op::chance, .later_seed = ~0ULL}}, "a seed"));
}

TEST_F(ForgedFormula, ItGivesOnlyWhatItsTypeCanHold) {
  formula().default_of = {{0, 2, i32_}};
  EXPECT_TRUE(is_damaged("default of no part"));
  formula() = {type("string"), 0, {{}}};
  EXPECT_TRUE(is_damaged("cannot give a string"));
  formula() = {type("entity"), 0, {{}}, {1}};
  EXPECT_TRUE(is_damaged("cannot pick a entity"));
  for (const double weight : {0.0, -1.0, std::nan("")}) {
    formula() = {i32_, 0, {{}}, {weight}};
    EXPECT_TRUE(is_damaged("weights"));
  }
}

// The sanitizers are the other half of this test: whatever loads has its formulas worked out.
TEST(WrongContents, AChangeToAnyByteOfABundleWithFormulasIsRefusedOrHarmless) {
  Library library(specimen::schema());
  const NamedBuffer named{"Grove", specimen::grove(library.registry())};
  std::size_t worked_out = 0;
  for (const bool flatten : {true, false}) {
    const std::vector<std::byte> sound = bake({&named, 1}, {0, flatten}).value();
    for (std::size_t at = sizeof(detail::Header); at < sound.size(); ++at) {
      std::vector<std::byte> bytes = sound;
      bytes[at] = static_cast<std::byte>(std::to_integer<int>(bytes[at]) + 1);
      detail::write_checksum(bytes);
      const Result<Bundle> bundle = library.load(bytes);
      if (!bundle) continue;
      if (const Result<Buffer> flat = bundle->prefabs()[0].buffer()->flatten()) {
        worked_out += detail::BoundSources().bind(data_of(*flat), {}, 2, at) ? 1 : 0;
      }
      library.unload(*bundle).value();
    }
  }
  EXPECT_GT(worked_out, 100);
}

}  // namespace
}  // namespace prefab::test
