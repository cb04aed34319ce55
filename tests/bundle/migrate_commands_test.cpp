// Migrates buffers that were recorded in code and baked as commands.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include <prefab/bundle/library.hpp>
#include <prefab/command/detail/buffer_data.hpp>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::test {
namespace {

/// A `Figure` has a union whose two cases each have an i32 at offsets 4 and 8.
class MigratedCommands : public testing::Test {
 protected:
  using Words = std::array<std::int32_t, 4>;  // The tag, the case's two fields, and `mass`.
  static constexpr std::int32_t ring = 2;

  std::vector<detail::FieldSpec>& fields_of(std::string_view name) {
    return std::ranges::find(schema_.types, name, &detail::TypeSpec::name)->fields;
  }

  /// Adds a ring of 10 and 20 with a mass of 900, and then writes 7 at `offset`.
  void bake_set(std::uint32_t offset, bool can_be_flattened) {
    const Words value{ring, 10, 20, 900};
    const std::int32_t seven = 7;
    bake_one([&](Recorder& commands) {
      commands.on(commands.reserve())
          .add(old_type("Figure"), detail::bytes_of(value))
          .set(old_type("Figure"), offset, old_type("i32"), detail::bytes_of(seven));
      if (!can_be_flattened) commands.on(commands.reserve()).destroy();
    });
  }

  template <class Record>
  void bake_one(const Record& record) {
    const NamedBuffer named{"Thing", *specimen::seal(author_.registry(), record)};
    bytes_ = bake({&named, 1}, {.flatten = false}).value();
  }

  const Type& old_type(std::string_view name) const { return **author_.registry().find(name); }

  Result<Buffer> migrate() {
    const Result<Bundle> bundle = game_.emplace(Schema(schema_)).load(bytes_, {.migrate = true});
    return bundle ? bundle->prefabs().front().buffer() : bundle.error();
  }

  Words migrated_figure() {
    const Buffer flat = *migrate()->flatten();
    return detail::load<Words>(data_of(flat).flat->blocks.front().columns.front().at(0));
  }

  std::vector<std::uint32_t> migrated_set_offsets() {
    const Buffer buffer = *migrate();
    std::vector<std::uint32_t> offsets;
    for (const Command& command : buffer) {
      if (command.operation == Operation::set) offsets.push_back(command.offset);
    }
    return offsets;
  }

  detail::SchemaSpec schema_{
      .types = {{.name = "Slab", .fields = {{"width", "i32", {}}, {"height", "i32", {}}}},
                {.name = "Ring", .fields = {{"inner", "i32", {}}, {"outer", "i32", {}}}},
                {.name = "Form",
                 .kind = Kind::variant,
                 .fields = {{"slab", "Slab", {}}, {"ring", "Ring", {}}}},
                {.name = "Figure",
                 .role = Role::component,
                 .fields = {{"form", "Form", {}}, {"mass", "i32", {}}}}}};
  Library author_{Schema(schema_)};
  std::vector<std::byte> bytes_;
  std::optional<Library> game_;
};

TEST_F(MigratedCommands, ASetInAUnionFollowsTheFieldOfItsOwnCase) {
  bake_set(4, true);
  std::ranges::reverse(fields_of("Ring"));
  EXPECT_EQ(migrated_figure(), (Words{ring, 20, 7, 900}));
}

TEST_F(MigratedCommands, ASetInAUnionIsNotDroppedWithTheFieldOfAnotherCase) {
  bake_set(4, true);
  fields_of("Slab")[0].name = "depth";
  EXPECT_EQ(migrated_figure(), (Words{ring, 7, 20, 900}));
}

TEST_F(MigratedCommands, NothingIsNotedOfACaseThatNoValueHas) {
  bake_set(4, true);
  fields_of("Slab")[0].name = "depth";
  const Bundle bundle = *game_.emplace(Schema(schema_)).load(bytes_, {.migrate = true});
  for (const MigrationNote& note : bundle.migration_notes())
    EXPECT_EQ(note.text, "laid the values out anew");
}

TEST_F(MigratedCommands, AParameterInAUnionCannotBypassAHook) {
  const Words value{ring, 10, 20, 900};
  bake_one([&](Recorder& commands) {
    const auto size = commands.parameter<std::int32_t>("size");
    commands.on(commands.reserve())
        .add(old_type("Figure"), detail::bytes_of(value))
        .set(old_type("Figure"), 4, old_type("i32"), detail::bytes_of(ring))
        .patch(0, size);
  });
  fields_of("Figure")[1].type = "i64";
  Library game{Schema(schema_)};
  const MigrationHook hook{{game.registry().find("Ring").value()->detail.key, "Ring",
                            [](const OldValue& old, std::byte*) { old.take("inner"); }}};
  EXPECT_TRUE(fails_with(game.load(bytes_, {.migrate = true, .migration_hooks = {hook}}),
                         ErrorCode::stale_bundle, "a hook converts it"));
}

TEST_F(MigratedCommands, WhatTheValueOfASetGainsTakesTheDefaultsOfItsField) {
  const Words value{ring, 10, 20, 900};
  const std::array<std::int32_t, 2> radii{1, 2};
  bake_one([&](Recorder& commands) {
    commands.on(commands.reserve())
        .add(old_type("Figure"), detail::bytes_of(value))
        .set(old_type("Figure"), 4, old_type("Ring"), detail::bytes_of(radii));
  });
  fields_of("Ring").push_back({"depth", "i32", {}});
  fields_of("Figure").pop_back();
  schema_.types.back().defaults.emplace_back(
      [](const Registry&, std::byte* figure) { detail::store(figure, Words{ring, 0, 0, 5}); });
  EXPECT_EQ(migrated_figure(), (Words{ring, 1, 2, 5}));
}

TEST_F(MigratedCommands, ASetInAUnionStaysOneWhereAllCasesAgree) {
  bake_set(4, false);
  std::ranges::reverse(fields_of("Figure"));
  fields_of("Ring")[0].type = fields_of("Slab")[0].type = "i64";
  EXPECT_EQ(migrated_set_offsets(), std::vector<std::uint32_t>{16});
}

TEST_F(MigratedCommands, ASetWhoseCaseCannotBeToldIsRefusedWithTheReason) {
  bake_set(4, false);
  std::ranges::reverse(fields_of("Ring"));
  EXPECT_TRUE(fails_with(
      migrate(), ErrorCode::stale_bundle,
      "a part of Form is written by itself, but may be meant for the case 'slab' or 'ring', which "
      "now differ there; only flattening would get round that, and this buffer cannot be "
      "flattened; compile it again"));
}

TEST_F(MigratedCommands, ASetInAUnionIsHeldToTheNewRangeOfItsCase) {
  for (const bool can_be_flattened : {true, false}) {
    bake_set(4, can_be_flattened);
    fields_of("Ring")[0].range.min = 8;
    EXPECT_TRUE(fails_with(migrate(), ErrorCode::stale_bundle,
                           "Figure.form.ring.inner is 7, below the min of 8"));
  }
}

TEST_F(MigratedCommands, AValueThatIsWrittenOverNeedNotFit) {
  bake_set(12, true);
  fields_of("Figure")[1].range.max = 100;
  EXPECT_EQ(migrated_figure(), (Words{ring, 10, 20, 7}));
}

TEST_F(MigratedCommands, AParameterThatACallNeedsWiderIsRefusedIfNothingCanBeFlattened) {
  const Words value{ring, 0, 0, 0};
  const auto fill = [&](Recorder& commands, std::uint32_t offset) {
    const auto size = commands.parameter<std::int32_t>("size");
    commands.on(commands.reserve())
        .add(old_type("Figure"), detail::bytes_of(value))
        .patch(offset, size);
    return size;
  };
  const Buffer callee = *specimen::seal(author_.registry(), [&](Recorder& own) { fill(own, 12); });
  bake_one([&](Recorder& commands) {
    const Forward forward = callee.parameter<std::int32_t>("size")->from(fill(commands, 4));
    commands.on(commands.call(callee, {.forwards = {forward}})[0]).destroy();
  });
  fields_of("Figure")[1].type = "i64";
  EXPECT_TRUE(fails_with(migrate(), ErrorCode::stale_bundle,
                         "the parameter 'size' is i32, and is passed to a call that now takes i64; "
                         "only flattening"));
}

}  // namespace
}  // namespace prefab::test
