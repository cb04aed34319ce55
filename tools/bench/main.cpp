#include <thread>

#include <cold.hpp>

int main(int count, char** arguments) {
  bench::run_cold_job_if_asked(count, arguments);
  // Every game has had a second thread, and until then the C library leaves its atomics out.
  std::thread([] {}).join();
  benchmark::Initialize(&count, arguments);
  if (benchmark::ReportUnrecognizedArguments(count, arguments)) return 1;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
