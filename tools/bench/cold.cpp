#include <cold.hpp>

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <thread>

namespace bench {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view job_flag = "--cold-job";

std::map<std::string_view, ColdJob>& jobs() {
  static std::map<std::string_view, ColdJob> all;
  return all;
}

/// Each input is written once, into a folder that lasts as long as the process.
class Inputs {
 public:
  Inputs() { fs::create_directories(folder_); }
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;
  ~Inputs() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  const fs::path& written_by(WriteInput write) {
    const auto [found, is_new] = paths_.try_emplace(write, folder_ / std::to_string(paths_.size()));
    if (is_new && write != nullptr) write(found->second);
    return found->second;
  }

 private:
  fs::path folder_ = fs::temp_directory_path() / fmt::format("prefab_bench_{}", getpid());
  std::map<WriteInput, fs::path> paths_;
};

std::optional<double> run_in_new_process(const char* name, const fs::path& input) {
  std::array<int, 2> channel{};
  if (pipe(channel.data()) != 0) return std::nullopt;
  if (fork() == 0) {
    dup2(channel[1], STDOUT_FILENO);
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    execl("/proc/self/exe", "prefab_bench", std::string(job_flag).c_str(), name, input.c_str(),
          nullptr);
    _exit(1);
  }
  close(channel[1]);
  double seconds = 0;
  const bool has_answered = read(channel[0], &seconds, sizeof seconds) == sizeof seconds;
  close(channel[0]);
  wait(nullptr);
  return has_answered ? std::optional(seconds) : std::nullopt;
}

void measure_cold(benchmark::State& state, const char* name, WriteInput write_input) {
  static Inputs inputs;
  const fs::path& input = inputs.written_by(write_input);
  for ([[maybe_unused]] auto iteration : state) {
    const std::optional<double> seconds = run_in_new_process(name, input);
    if (!seconds) return state.SkipWithError("the result is wrong");
    state.SetIterationTime(*seconds);
  }
}

}  // namespace

bool add_cold_row(const char* name, ColdJob job, WriteInput write_input) {
  jobs().emplace(name, job);
  benchmark::RegisterBenchmark(name, measure_cold, name, write_input)
      ->Iterations(3)
      ->UseManualTime();
  return true;
}

void run_cold_job_if_asked(int count, char** arguments) {
  if (count != 4 || arguments[1] != job_flag) return;
  std::thread([] {}).join();
  const std::optional<double> seconds = jobs().at(arguments[2])(arguments[3]);
  std::exit(seconds && write(STDOUT_FILENO, &*seconds, sizeof(double)) == sizeof(double) ? 0 : 1);
}

std::vector<Prop> level_props() {
  std::mt19937 random(1);
  const auto up_to = [&](float most) { return std::uniform_real_distribution(0.0F, most)(random); };
  std::vector<Prop> props(bullet_count);
  for (Prop& prop : props) {
    const float half_angle = up_to(3.14F);
    prop = {static_cast<int>(random() % Prop::kind_count),
            {up_to(1000), up_to(10), up_to(1000)},
            {0, std::sin(half_angle), 0, std::cos(half_angle)}};
  }
  return props;
}

}  // namespace bench
