#include <prefab/schedule/schedule.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <thread>

#include <prefab/core/detail/counted.hpp>
#include <prefab/core/detail/on_failure.hpp>
#include <prefab/schedule/detail/graphviz.hpp>
#include <prefab/schedule/detail/guarded.hpp>
#include <prefab/schedule/detail/thread_pool.hpp>
#include <prefab/schedule/detail/walker.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab {
namespace {

/// Gives components their schema's name, which all C++ types that are bound to one share.
std::vector<Access> resolve_accesses(const Registry& registry,
                                     std::span<const detail::KeyedAccess> accesses) {
  std::vector<Access> resolved(accesses.begin(), accesses.end());
  for (std::size_t index = 0; index < accesses.size(); ++index) {
    const detail::KeyedAccess& access = accesses[index];
    if (access.resource == Resource::component || access.resource == Resource::joined_component) {
      resolved[index].type = detail::component_type(registry, access.key, access.type).name;
    }
  }
  return resolved;
}

Result<> check_declaration(const Declaration& system, bool is_split) {
  const auto refuse = [](const char* problem) {
    return Error{ErrorCode::invalid_argument, problem};
  };
  if (system.name.empty()) return refuse("it needs a name");
  if (detail::names_component_twice(system.accesses)) return refuse("it names one component twice");
  if (is_split && system.chunk_rows == 0) return refuse("a chunk needs at least one row");
  if (is_split && detail::joins_on_what_it_writes(system.accesses)) {
    return refuse("a split system cannot join on a component that it writes");
  }
  return {};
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
  State(World& world, const ScheduleOptions& options) : frame{world}, jobs(options.jobs) {
    if (jobs != nullptr) return;
    jobs =
        &pool.emplace(options.threads != 0 ? options.threads : std::thread::hardware_concurrency());
  }

  const Declaration* find(std::string_view name) const {
    const auto found = std::find_if(declarations.begin(), declarations.end(),
                                    [&](const Declaration& each) { return each.name == name; });
    return found == declarations.end() ? nullptr : &*found;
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
    if (task.is_skipped()) report.skipped_systems.push_back(name);
    if (const Error* error = task.error()) report.failures.push_back({name, *error});
    for (detail::ChunkOutput& output : task.outputs()) {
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
  // These two are by system.
  std::vector<Declaration> declarations;
  std::vector<detail::Task> tasks;
  std::optional<Error> mistake;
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
  detail::expect(!state.is_running, "a system was added while systems were running");
  state.walker.reset();
  const Result<> added = detail::guarded([&]() -> Result<> {
    if (state.find(name) != nullptr) return Error{ErrorCode::already_exists, "the name is taken"};
    Declaration declaration{options, std::string(name),
                            resolve_accesses(state.frame.world.registry(), recipe.accesses),
                            recipe.is_per_entity, rows == nullptr ? 0 : *rows};
    if (Result<> sound = check_declaration(declaration, rows != nullptr); !sound) return sound;
    state.tasks.emplace_back(declaration.name, recipe.make(state.frame, callable),
                             declaration.chunk_rows);
    const detail::OnFailure undo([&] { state.tasks.pop_back(); });
    state.declarations.push_back(std::move(declaration));
    return {};
  });
  if (!added && !state.mistake) {
    state.mistake = {added.error().code, fmt::format("the system {} cannot be added: {}",
                                                     detail::quote(name), added.error().message)};
  }
  return *this;
}

Result<> Schedule::build() {
  State& state = *state_;
  if (state.walker) return {};
  if (state.mistake) return *state.mistake;
  Result<detail::Graph> graph = detail::build_graph(state.declarations);
  if (!graph) return graph.error();
  state.graph = std::move(graph).value();
  state.walker.emplace(state.graph, state.tasks, state.frame, *state.jobs);
  return {};
}

detail::InputQueue& Schedule::input(detail::TypeKey key) { return state_->frame.inputs[key]; }

Result<> Schedule::run(float delta_seconds) {
  State& state = *state_;
  detail::expect(!state.is_running, "a schedule was run while its systems were running");
  state.report = {};
  if (Result<> built = build(); !built) return built;
  state.frame.delta_seconds = delta_seconds;
  const std::size_t skipped_before = state.frame.world.events().skipped();
  const Result<> events = detail::guarded([&] {
    state.run_systems();
    return state.frame.world.run_events();
  });
  state.report.skipped_events = state.frame.world.events().skipped() - skipped_before;
  if (!events) state.report.failures.push_back({{}, events.error()});
  if (!state.report.failures.empty()) return summarize(state.report);
  return {};
}

const FrameReport& Schedule::report() const { return state_->report; }

Result<std::vector<std::string>> Schedule::order() {
  if (const Result<> built = build(); !built) return built.error();
  std::vector<std::string> names;
  names.reserve(state_->graph.order.size());
  for (const std::size_t system : state_->graph.order)
    names.push_back(state_->declarations[system].name);
  return names;
}

Result<Declaration> Schedule::declaration(std::string_view system) const {
  if (const Declaration* found = state_->find(system)) return *found;
  return Error{ErrorCode::not_found, "there is no system " + detail::quote(system)};
}

Result<std::string> Schedule::to_graphviz() {
  if (const Result<> built = build(); !built) return built.error();
  return detail::to_graphviz(state_->graph, state_->declarations);
}

}  // namespace prefab
