#include <prefab/schedule/schedule.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <thread>
#include <utility>

#include <prefab/core/detail/counted.hpp>
#include <prefab/core/detail/failure.hpp>
#include <prefab/schedule/detail/thread_pool.hpp>
#include <prefab/schedule/detail/walker.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab {
namespace detail {

/// Names each type once, so that accesses can be compared by name: a component as the schema does,
/// for all the C++ types that are bound to it, and any other as the first system spelt it.
class TypeNames {
 public:
  explicit TypeNames(const Registry& registry) : registry_(registry) {}

  std::vector<Access> resolve(std::span<const KeyedAccess> accesses) {
    std::vector<Access> resolved(accesses.begin(), accesses.end());
    for (std::size_t index = 0; index < accesses.size(); ++index) {
      const KeyedAccess& access = accesses[index];
      if (access.resource == Resource::component || access.resource == Resource::joined_component) {
        resolved[index].type = component_type(registry_, access.key(), access.type).name;
      } else if (access.key != nullptr) {
        resolved[index].type = name(access.key(), access.type);
      }
    }
    return resolved;
  }

  std::string_view find(TypeKey key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? std::string_view() : found->second;
  }

 private:
  /// The registry keeps the text, since the spelling may lie in a plugin.
  std::string_view name(TypeKey key, std::string_view spelling) {
    if (const std::string_view known = find(key); !known.empty()) return known;
    const std::size_t count = ++namesakes_[std::string(spelling)];
    return by_key_[key] =
               registry_.text(count == 1 ? spelling : fmt::format("{} #{}", spelling, count))
                   .view();
  }

  const Registry& registry_;
  std::map<TypeKey, std::string_view> by_key_;
  std::map<std::string, std::size_t> namesakes_;
};

}  // namespace detail

namespace {

/// `add_split` finds most of these at compile time, but `replace` cannot.
const char* obstacle_to_splitting(const Declaration& system, const detail::SystemRecipe& recipe) {
  if (system.chunk_rows == 0) return "a chunk needs at least one row";
  if (!recipe.is_per_entity) return "only a system that goes through entities can be split";
  if (!recipe.is_const) return "a split system's operator() must be const";
  if (detail::writes(system.accesses, Resource::singleton) ||
      detail::writes(system.accesses, Resource::input)) {
    return "a split system cannot write a singleton or consume input";
  }
  if (detail::joins_on_what_it_writes(system.accesses))
    return "a split system cannot join on a component that it writes";
  if (detail::joins_on_changes(system.accesses)) return "a split system cannot join on changes";
  return nullptr;
}

Result<> check_declaration(const Declaration& system, const detail::SystemRecipe& recipe,
                           bool is_split) {
  const char* problem = is_split ? obstacle_to_splitting(system, recipe) : nullptr;
  if (detail::names_component_twice(system.accesses)) problem = "it names one component twice";
  if (system.name.empty()) problem = "it needs a name";
  if (problem != nullptr) return Error{ErrorCode::invalid_argument, problem};
  return {};
}

Error refusal(std::string_view system, std::string_view deed, const Error& cause) {
  return {cause.code, fmt::format("the system {} cannot be {}: {}", detail::quote(system), deed,
                                  cause.message)};
}

Error summarize(const FrameReport& report) {
  const FrameFailure& first = report.failures.front();
  Error error = first.error;
  error.message.insert(0, first.system.empty()
                              ? "the frame's events failed: "
                              : fmt::format("the system {} failed: ", detail::quote(first.system)));
  if (report.failures.size() > 1)
    error.message += "; " + detail::counted(report.failures.size() - 1, "more failure");
  if (!report.skipped_systems.empty()) {
    error.message += "; " + detail::counted(report.skipped_systems.size(), "system") + " skipped";
  }
  return error;
}

}  // namespace

struct Schedule::State {
  State(World& world, const ScheduleOptions& options)
      : frame{.world = world, .ends_frame = options.ends_frame}, jobs(options.jobs) {
    if (jobs != nullptr) return;
    jobs =
        &pool.emplace(options.threads != 0 ? options.threads : std::thread::hardware_concurrency());
  }

  Result<std::size_t> find(std::string_view name) const {
    const auto found = std::find_if(declarations.begin(), declarations.end(),
                                    [&](const Declaration& each) { return each.name == name; });
    if (found == declarations.end())
      return Error{ErrorCode::not_found, "there is no system " + detail::quote(name)};
    return static_cast<std::size_t>(found - declarations.begin());
  }

  void expect_idle() const {
    detail::expect(!is_running, "a schedule was changed while its systems were running");
  }

  Result<> prepare() {
    if (std::exchange(is_refusal_news, false) && refused) return *refused;
    if (walker) return {};
    Result<detail::Graph> built = detail::build_graph(declarations, removed);
    if (!built) return built.error();
    graph = std::move(built).value();
    walker.emplace(graph, tasks, frame, *jobs);
    return {};
  }

  Result<> run_frame() {
    const auto run_all = [this] {
      run_systems();
      return frame.world.run_events();
    };
    if (frame.ends_frame) return run_all();
    detail::Dispatcher& events = dispatcher_of(frame.world.events());
    events.set_aside();
    Result<> outcome = detail::guarded(run_all);
    events.take_back();
    return outcome;
  }

  void run_systems() {
    is_running = true;
    const detail::OnFailure end([this] { is_running = false; });
    for (detail::Task& task : tasks) task.prepare(frame);
    frame.at_start = detail::WorldStamp::of(frame.world);
    walker->walk();
    for (auto& [key, queue] : frame.inputs) queue.clear();
    for (const std::size_t system : graph.order) replay_commands(system);
    for (const std::size_t system : graph.order) merge_events(tasks[system]);
    is_running = false;
  }

  void replay_commands(std::size_t system) {
    detail::Task& task = tasks[system];
    const std::string& name = declarations[system].name;
    if (task.is_skipped() && task.is_enabled()) report.skipped_systems.push_back(name);
    const std::size_t earlier_failures = report.failures.size();
    if (const Error* error = task.error()) report.failures.push_back({name, *error});
    for (detail::ChunkOutput& output : task.outputs()) {
      for (auto& [entity, error] : output.refused_calls)
        report.refused_calls.push_back({name, entity, std::move(error)});
      if (output.recorder.empty()) continue;
      const Result<ReplayReport> replayed =
          detail::guarded([&] { return frame.world.apply(output.recorder); });
      if (!replayed) {
        report.failures.push_back({name, replayed.error()});
        continue;
      }
      report.skipped_commands += replayed->skipped;
      report.cycles += replayed->cycles;
    }
    if (report.failures.size() != earlier_failures) task.forget_changes();
  }

  void merge_events(detail::Task& task) {
    detail::Dispatcher& events = dispatcher_of(frame.world.events());
    for (const detail::ChunkOutput& output : task.outputs()) {
      events.this_frame.append(output.this_frame);
      events.next_frame.append(output.next_frame);
    }
  }

  detail::Frame frame;
  JobSystem* jobs;
  std::optional<detail::ThreadPool> pool;
  detail::TypeNames names{frame.world.registry()};
  // These two are by system.
  std::vector<Declaration> declarations;
  std::vector<detail::Task> tasks;
  std::set<std::string> removed;
  /// The refused systems that `build` has yet to report. `run` fails for them only once, and not
  /// at all after `build` has.
  std::optional<Error> refused;
  bool is_refusal_news = false;
  detail::Graph graph;
  /// Empty until the graph is built.
  std::optional<detail::Walker> walker;
  FrameReport report;
  bool is_running = false;
};

Schedule::Schedule(World& world, const ScheduleOptions& options)
    : state_(std::make_unique<State>(world, options)) {}

Schedule::~Schedule() = default;

Schedule& Schedule::add(std::string_view name, const detail::SystemRecipe& recipe, void* callable,
                        const std::size_t* rows, const SystemOptions& options) {
  State& state = *state_;
  state.expect_idle();
  const Result<> added = detail::guarded([&]() -> Result<> {
    if (state.find(name)) return Error{ErrorCode::already_exists, "the name is taken"};
    Declaration declaration{options, std::string(name), state.names.resolve(recipe.accesses),
                            recipe.is_per_entity, rows == nullptr ? 0 : *rows};
    if (Result<> sound = check_declaration(declaration, recipe, rows != nullptr); !sound)
      return sound;
    state.walker.reset();
    state.tasks.emplace_back(declaration, recipe.make(state.frame, callable));
    const detail::OnFailure undo([&] { state.tasks.pop_back(); });
    state.declarations.push_back(std::move(declaration));
    return {};
  });
  if (added) return *this;
  const Error error = refusal(name, "added", added.error());
  if (std::exchange(state.is_refusal_news, true) && state.refused) {
    state.refused->message += "; " + error.message;
  } else {
    state.refused = error;
  }
  return *this;
}

Result<> Schedule::replace(std::string_view name, const detail::SystemRecipe& recipe,
                           void* callable) {
  State& state = *state_;
  state.expect_idle();
  const Result<std::size_t> system = state.find(name);
  if (!system) return system.error();
  const Result<> replaced = detail::guarded([&]() -> Result<> {
    Declaration declaration = state.declarations[*system];
    declaration.accesses = state.names.resolve(recipe.accesses);
    declaration.is_per_entity = recipe.is_per_entity;
    if (Result<> sound = check_declaration(declaration, recipe, declaration.chunk_rows != 0);
        !sound)
      return sound;
    detail::Task task(declaration, recipe.make(state.frame, callable));
    task.set_enabled(state.tasks[*system].is_enabled());
    state.walker.reset();
    state.declarations[*system] = std::move(declaration);
    std::swap(state.tasks[*system], task);
    return {};
  });
  if (!replaced) return refusal(name, "replaced", replaced.error());
  return {};
}

Result<> Schedule::remove(std::string_view name) {
  State& state = *state_;
  state.expect_idle();
  const Result<std::size_t> system = state.find(name);
  if (!system) return system.error();
  state.removed.emplace(name);
  state.walker.reset();
  // What it captured may use the schedule as it ends, so it leaves the list first.
  const detail::Task last_owner = std::move(state.tasks[*system]);
  const auto place = static_cast<std::ptrdiff_t>(*system);
  state.declarations.erase(state.declarations.begin() + place);
  state.tasks.erase(state.tasks.begin() + place);
  return {};
}

Result<> Schedule::set_enabled(std::string_view name, bool is_enabled) {
  state_->expect_idle();
  const Result<std::size_t> system = state_->find(name);
  if (!system) return system.error();
  state_->tasks[*system].set_enabled(is_enabled);
  return {};
}

Result<> Schedule::build() {
  state_->is_refusal_news = false;
  if (std::optional<Error> refused = std::exchange(state_->refused, std::nullopt)) return *refused;
  return state_->prepare();
}

std::string_view name_in(const Schedule& schedule, detail::TypeKey key) {
  return schedule.state_->names.find(key);
}

detail::InputQueue& Schedule::input(detail::TypeKey key) { return state_->frame.inputs[key]; }

Result<> Schedule::run(float delta_seconds) {
  State& state = *state_;
  detail::expect(!state.is_running, "a schedule was run while its systems were running");
  state.report = {};
  if (Result<> built = state.prepare(); !built) return built;
  state.frame.delta_seconds = delta_seconds;
  const std::size_t skipped_before = state.frame.world.events().skipped();
  const Result<> events = detail::guarded([&] { return state.run_frame(); });
  state.report.skipped_events = state.frame.world.events().skipped() - skipped_before;
  if (!events) state.report.failures.push_back({{}, events.error()});
  if (!state.report.failures.empty()) return summarize(state.report);
  return {};
}

const FrameReport& Schedule::report() const { return state_->report; }

Result<std::vector<std::string>> Schedule::order() {
  if (const Result<> built = state_->prepare(); !built) return built.error();
  std::vector<std::string> names;
  names.reserve(state_->graph.order.size());
  for (const std::size_t system : state_->graph.order)
    names.push_back(state_->declarations[system].name);
  return names;
}

Result<Declaration> Schedule::declaration(std::string_view system) const {
  const Result<std::size_t> found = state_->find(system);
  if (!found) return found.error();
  return state_->declarations[*found];
}

Result<std::string> Schedule::to_graphviz() {
  if (const Result<> built = state_->prepare(); !built) return built.error();
  return detail::to_graphviz(state_->graph, state_->declarations);
}

}  // namespace prefab
