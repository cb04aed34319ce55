#include <gtest/gtest.h>

#include <string>

#include <prefab/bundle/bake.hpp>
#include <support/property.hpp>
#include <world/model_subject.hpp>

namespace model {
namespace {

using prefab::test::pick;

/// Makes one program. A `pure` one keeps to what a prefab may do.
class ProgramMaker {
 public:
  ProgramMaker(const std::vector<Program>& earlier, int real_count, bool pure)
      : earlier_(earlier), real_count_(real_count), pure_(pure) {}

  Program make() {
    program_.entity_count = usable_ = 1 + pick(3);
    std::vector<int> callees(earlier_.empty() ? 0 : pick(3));
    for (int& callee : callees) {
      callee = pick(static_cast<int>(earlier_.size()));
      program_.entity_count += earlier_[callee].entity_count;
    }
    add_steps();
    for (const int callee : callees) {
      Step call = make_step(Action::call, pick(3) == 0 ? Reference{} : reference(usable_));
      call.type = callee;
      call.first = usable_;
      program_.steps.push_back(call);
      usable_ += earlier_[callee].entity_count;
      add_steps();
    }
    return program_;
  }

 private:
  Reference reference(int relative_count) const {
    if (!pure_ && pick(2) == 0) return {false, pick(real_count_)};
    return {true, pick(relative_count)};
  }

  Step make_step(Action action, Reference entity) const {
    if (action == Action::set_parent) {
      return {action, entity, 0, 0, pick(5) == 0 ? Reference{} : reference(usable_), Patch::none};
    }
    const bool is_set = action >= Action::set_position && action <= Action::set_entity;
    const int types = action == Action::set_entity ? 2 : is_set ? 3 : type_count;
    return {action,
            entity,
            pick(types),
            static_cast<float>(pick(100)),
            pick(5) == 0 ? Reference{} : reference(program_.entity_count),
            static_cast<Patch>(pick(4))};
  }

  void add_steps() {
    Reference entity = reference(usable_);
    for (int count = pick(8); count > 0; --count) {
      if (pick(3) == 0) entity = reference(usable_);
      auto action =
          pick(4) == 0 ? Action::add : static_cast<Action>(pick(static_cast<int>(Action::call)));
      if (pure_ && (action == Action::destroy || action == Action::set_enabled))
        action = Action::add;
      const Step step = make_step(action, entity);
      if (pure_ && action >= Action::set_position && action <= Action::set_entity && pick(8) != 0) {
        program_.steps.push_back(make_step(Action::add, entity));
        program_.steps.back().type = step.type;
      }
      program_.steps.push_back(step);
      if (pick(6) == 0) repeat_on_others(step);
    }
  }

  /// As a system does, in a loop over a query.
  void repeat_on_others(Step step) {
    const int count = step.entity.is_relative ? usable_ : real_count_;
    while (++step.entity.number < count && step.action != Action::set_parent)
      program_.steps.push_back(step);
  }

  const std::vector<Program>& earlier_;
  int real_count_;
  bool pure_;
  Program program_;
  int usable_ = 0;  ///< The entities of calls that are still to come can only be referred to.
};

prefab::Buffer through_a_bundle(Subject& subject, const prefab::Buffer& buffer, bool flatten) {
  const prefab::NamedBuffer named{"Prefab" + std::to_string(subject.handles.size()), buffer};
  const std::vector<std::byte> bytes =
      prefab::bake({&named, 1}, {.level = 0, .flatten = flatten}).value();
  return subject.library.load(bytes).value().prefabs()[0].buffer().value();
}

/// Records callees and then their caller, and gives each at random one of its equivalent forms.
prefab::Buffer make_buffer(Subject& subject, std::vector<Program>& programs) {
  const bool pure = pick(2) == 0;
  std::vector<prefab::Buffer> buffers;
  for (int left = pick(3); left >= 0; --left) {
    const int real_count = left == 0 ? static_cast<int>(subject.handles.size()) : 1;
    programs.push_back(ProgramMaker(programs, real_count, pure).make());
    buffers.push_back(subject.record(programs.back(), buffers));
    if (!pure) continue;
    World trial;
    trial.replay(programs, default_arguments, 0);
    const prefab::Result<prefab::Buffer> flat = buffers.back().flatten();
    MUST_HOLD(static_cast<bool>(flat) == (trial.skipped + trial.cycles == 0));
    if (flat && pick(2) == 0) buffers.back() = *flat;
  }
  if (!buffers.back().is_relative() || pick(2) == 0) return buffers.back();
  return through_a_bundle(subject, buffers.back(), buffers.back().flatten() && pick(2) == 0);
}

void replay_on_both(Subject& subject, World& expected, const std::vector<Program>& programs,
                    const prefab::Buffer& buffer) {
  Id parent = pick(static_cast<int>(subject.handles.size()));
  if (!expected.nodes.contains(parent)) parent = 0;
  std::vector<prefab::Entity> made(buffer.entity_count());
  prefab::SpawnOptions options{.parent = subject.handles[parent], .entities = made};
  Value arguments = default_arguments;
  if (pick(2) == 0)
    options.args.push_back(
        subject.at({arguments.at[0] = -1, arguments.at[1] = -2, arguments.at[2] = -3}));
  if (pick(2) == 0) options.args.push_back(subject.owner(subject.handles[arguments.to = parent]));

  expected.skipped = expected.cycles = 0;
  expected.replay(programs, arguments, parent);
  const prefab::ReplayReport report = subject.world.replay(buffer, options).value();
  subject.handles.insert(subject.handles.end(), made.begin(), made.end());
  subject.world.run_events().value();
  MUST_HOLD(report.skipped == expected.skipped);
  MUST_HOLD(report.cycles == expected.cycles);
}

void check_mirror(const Subject& subject, const World& expected) {
  std::set<std::pair<prefab::Entity, int>> present;
  for (const auto& [id, node] : expected.nodes) {
    present.emplace(subject.handles[id], -1);
    for (const auto& component : node.components)
      present.emplace(subject.handles[id], component.first);
  }
  MUST_HOLD(subject.mirror_is_consistent);
  MUST_HOLD(subject.mirror == present);
}

void check_queries(Subject& subject, World& expected) {
  std::set<Id> enabled;
  for (const auto& [id, node] : expected.nodes) {
    if (expected.is_enabled(id)) enabled.insert(id);
  }
  MUST_HOLD(subject.visited_by(subject.world.query<>()) == enabled);
  MUST_HOLD(subject.visited_by(subject.changed) == expected.take_changes());
}

void random_buffers_match_the_model() {
  Subject subject(pick(2) == 0 ? 0 : pick(1 << type_count));
  const bool is_mirrored = pick(2) == 0;
  if (is_mirrored) subject.keep_mirror();
  World expected;
  for (int round = 0; round < 4; ++round) {
    std::vector<Program> programs;
    const prefab::Buffer buffer = make_buffer(subject, programs);
    prefab::test::current_case().notes += buffer.to_string() + '\n';
    for (int times = 1 + pick(2); times > 0; --times) {
      replay_on_both(subject, expected, programs, buffer);
      MUST_HOLD(subject.world.size() == expected.nodes.size());
      MUST_HOLD(subject.read() == expected.nodes);
      MUST_HOLD(subject.events == expected.events);
      check_queries(subject, expected);
      if (is_mirrored) check_mirror(subject, expected);
    }
  }
}

TEST(Model, RandomBuffersFlatOrNotOnEitherStorageEqualTheirCommandsOneByOne) {
  EXPECT_TRUE(prefab::test::holds_for(300, [] { random_buffers_match_the_model(); }));
}

}  // namespace
}  // namespace model
