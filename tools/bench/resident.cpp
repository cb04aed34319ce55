#include <harness.hpp>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <string>
#endif

namespace bench {

#ifdef __GLIBC__

double resident_bytes() {
  // Unlike the counters in /proc/self/statm this is exact, and it leaves out the program's code.
  std::ifstream rollup("/proc/self/smaps_rollup");
  double kibibytes = 0;
  for (std::string word; rollup >> word && word != "Anonymous:";) {
  }
  rollup >> kibibytes;
  return kibibytes * 1024;
}

double resident_growth(void (*work)()) {
  std::array<int, 2> channel{};
  if (pipe(channel.data()) != 0) return 0;
  double growth = 0;
  if (fork() == 0) {
    malloc_trim(0);
    const double before = resident_bytes();
    work();
    malloc_trim(0);  // What was freed while growing belongs to neither side.
    growth = resident_bytes() - before;
    _exit(write(channel[1], &growth, sizeof growth) == sizeof growth ? 0 : 1);
  }
  close(channel[1]);
  if (read(channel[0], &growth, sizeof growth) != sizeof growth) growth = 0;
  close(channel[0]);
  wait(nullptr);
  return growth;
}

#else

double resident_bytes() { return 0; }
double resident_growth(void (* /*work*/)()) { return 0; }

#endif

}  // namespace bench
