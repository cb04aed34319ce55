#include <prefab/command/detail/flat.hpp>

#include "bundle/forgery.hpp"

namespace prefab::test {
namespace {

class ForgedCommands : public Forgery {
 protected:
  /// Starts a buffer of `count` commands that has the parameter `health`, and makes it the prefab.
  void begin(std::uint64_t count) {
    metadata_.prefabs[0].buffer = static_cast<std::uint32_t>(metadata_.buffers.size());
    metadata_.buffers.push_back({.parameters = {{"health", type("i32"), {.min = 0}}}});
    add_piece(5);
    add_piece(count);
  }

  /// The same, with an entity reserved and bound before those commands.
  void begin_on_entity(std::uint64_t count) {
    begin(count + 2);
    command(Operation::reserve, {.number = 1});
    command(Operation::bind, {});
  }

  void command(Operation operation, detail::CommandRecord record) {
    record.operation = static_cast<std::uint16_t>(operation);
    stream_.add(record);
  }

  void call(std::uint32_t buffer, std::uint32_t first, std::uint32_t parent = detail::no_entity) {
    command(Operation::call, {.number = buffer, .extra = parent});
    add_piece(first);
  }

  /// A callee of one entity, and a caller that gives it one argument.
  template <class T>
  void pass(std::uint32_t parameter, std::string_view type_name, T value) {
    begin_on_entity(0);
    begin(3);
    command(Operation::reserve, {.number = 1});
    command(Operation::argument, {.number = parameter, .type = type(type_name)});
    add_piece(value);
    call(0, 0);
  }
};

TEST_F(ForgedCommands, ASoundCallLoads) {
  pass(0, "i32", 7);
  EXPECT_TRUE(load());
}

TEST_F(ForgedCommands, AnArgumentIsForAParameter) {
  pass(1, "i32", 7);
  EXPECT_TRUE(is_damaged("for no parameter"));
}

TEST_F(ForgedCommands, AnArgumentHasItsParametersType) {
  pass(0, "u8", std::uint8_t{7});
  EXPECT_TRUE(is_damaged("for no parameter of its type"));
}

TEST_F(ForgedCommands, AnArgumentIsInRange) {
  pass(0, "i32", -7);
  EXPECT_TRUE(is_damaged("$health is -7"));
}

TEST_F(ForgedCommands, AnArgumentIsFollowedByACall) {
  begin(1);
  command(Operation::argument, {.type = type("i32")});
  add_piece(7);
  EXPECT_TRUE(is_damaged("not followed by a call"));
}

TEST_F(ForgedCommands, ABufferCannotCallItself) {
  begin(1);
  call(0, 0);
  EXPECT_TRUE(is_damaged("calls a buffer that does not come before it"));
}

TEST_F(ForgedCommands, TwoBuffersCannotCallEachOther) {
  begin(1);
  call(1, 0);
  begin(1);
  call(0, 0);
  EXPECT_TRUE(is_damaged("in sub-buffer 0: it calls a buffer that does not come before it"));
}

TEST_F(ForgedCommands, ACallFillsOnlyReservedEntities) {
  begin_on_entity(0);
  begin_on_entity(1);
  call(0, 0xFFFF'FFFF);
  EXPECT_TRUE(is_damaged("not reserved"));
}

TEST_F(ForgedCommands, ACallIsNotItsOwnParent) {
  begin_on_entity(0);
  begin_on_entity(1);
  call(0, 0, 0);
  EXPECT_TRUE(is_damaged("in use by then"));
}

TEST_F(ForgedCommands, CallsThatMultiplyAreRefusedBeforeTheyExpand) {
  begin(0);
  for (std::uint32_t callee = 0; callee < 60; ++callee) {
    begin(2);
    call(callee, 0);
    call(callee, 0);
  }
  EXPECT_TRUE(fails_with(load(), ErrorCode::limit, "one instance would take more than the limit"));
}

TEST_F(ForgedCommands, CallsNestOnlySoDeep) {
  begin(0);
  for (std::uint32_t callee = 0; callee < 200; ++callee) {
    begin(1);
    call(callee, 0);
  }
  EXPECT_TRUE(fails_with(load(), ErrorCode::limit, "128 levels"));
}

TEST_F(ForgedCommands, AReservationIsHeldToTheLimit) {
  begin(1);
  command(Operation::reserve, {.number = 200'000'000});
  EXPECT_TRUE(fails_with(load(), ErrorCode::limit, "200000000 entities"));
}

TEST_F(ForgedCommands, ACountOfCommandsIsNotTakenOnTrust) {
  begin(std::uint64_t{1} << 60U);
  EXPECT_TRUE(is_damaged("past the end of its streams"));
}

TEST_F(ForgedCommands, AnOperationIsOneThatIsStored) {
  for (const auto operation : {Operation::patch_entity, Operation::append, Operation{200}}) {
    metadata_.buffers.clear();
    stream_ = {};
    begin(1);
    command(operation, {});
    EXPECT_TRUE(is_damaged("command")) << static_cast<int>(operation);
  }
}

TEST_F(ForgedCommands, ARealEntityIsRefused) {
  begin_on_entity(1);
  command(Operation::add, {.type = type("Target")});
  add_piece(Entity{1, 1});
  EXPECT_TRUE(is_damaged("names a real entity"));
}

TEST_F(ForgedCommands, AParentIsOneOfItsEntities) {
  begin_on_entity(1);
  command(Operation::set_parent, {.number = 1});
  EXPECT_TRUE(is_damaged("@1 was not reserved"));
}

TEST_F(ForgedCommands, ASetLandsOnAWholeField) {
  begin_on_entity(1);
  command(Operation::set, {.offset = 8, .type = type("Sprite"), .extra = type("u64")});
  add_piece(std::uint64_t{0x4141'4141});
  EXPECT_TRUE(is_damaged("Sprite has no whole u64"));
}

TEST_F(ForgedCommands, ASetIsInItsFieldsRange) {
  begin_on_entity(1);
  command(Operation::set, {.type = type("Health"), .extra = type("i32")});
  add_piece(-1);
  EXPECT_TRUE(is_damaged("Health.current is -1"));
}

TEST_F(ForgedCommands, APatchFollowsAValue) {
  begin_on_entity(1);
  command(Operation::patch_parameter, {.type = type("i32")});
  EXPECT_TRUE(is_damaged("a patch must follow"));
}

TEST_F(ForgedCommands, APatchNamesAParameter) {
  begin_on_entity(1);
  command(Operation::patch_parameter, {.number = 1, .type = type("i32")});
  EXPECT_TRUE(is_damaged("a parameter that is not there"));
}

}  // namespace
}  // namespace prefab::test
