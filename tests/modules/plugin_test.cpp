#include <dlfcn.h>
#include <gmock/gmock.h>

#include <optional>

#include <prefab/bundle/library.hpp>

#include "modules/plugin.hpp"
#include "support/fails_with.hpp"

namespace {

// libc++ tells types apart by address, and the plugin hides its own copy of ours.
#ifdef _LIBCPP_VERSION
using Thrown = std::exception;
#else
using Thrown = prefab::Exception;
#endif

class LoadedPlugin {
 public:
  explicit LoadedPlugin(int version)
      : path_(PLUGIN_FOLDER "/librules_" + std::to_string(version) + ".so"),
        handle_(dlopen(path_.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }
  LoadedPlugin(const LoadedPlugin&) = delete;
  LoadedPlugin& operator=(const LoadedPlugin&) = delete;
  ~LoadedPlugin() {
    dlclose(handle_);
    EXPECT_EQ(dlopen(path_.c_str(), RTLD_NOW | RTLD_NOLOAD), nullptr) << "it is still loaded";
  }

  const Plugin* operator->() const {
    return reinterpret_cast<const Plugin* (*)()>(dlsym(handle_, "plugin"))();
  }

 private:
  std::string path_;
  void* handle_;
};

prefab::Library library_for(const LoadedPlugin& plugin) {
  prefab::Schema schema;
  plugin->describe(schema);
  return prefab::Library{schema};
}

struct Plugins : testing::Test {
  /// Runs the first version for two frames. The next is loaded before it goes, so that no pointer
  /// into it can come back to life.
  void go_on_to(int version) {
    (*first)->start(world, schedule, log);
    schedule.run(0).value();
    schedule.run(0).value();
    (*first)->stop(world, schedule);
    next.emplace(version);
    first.reset();
    EXPECT_EQ(std::exchange(log, {}), "idle calm idle 11 21 ");
  }

  std::string log;
  std::optional<LoadedPlugin> first{1};
  std::optional<LoadedPlugin> next;
  prefab::Library library = library_for(*first);
  prefab::World world{library};
  prefab::Schedule schedule{world, {.threads = 2}};
};

TEST_F(Plugins, AChangedOneTakesOverTheWorldOfOneThatWasUnloaded) {
  go_on_to(2);
  (*next)->start(world, schedule, log);
  schedule.run(0).value();
  EXPECT_EQ(log, "idle calm idle later 41 ");
  EXPECT_EQ(schedule.declaration("count")->accesses.at(1).type, "rules::Step");

  world.events().set_cascade_limit(10);
  (*next)->run_away(world);
  EXPECT_TRUE(prefab::test::fails_with(schedule.run(0), prefab::ErrorCode::limit, "rules::Echo"));

  (*next)->stop(world, schedule);
  next.reset();
  EXPECT_TRUE(schedule.run(0));
}

TEST_F(Plugins, AComponentOfAnotherSizeIsRefusedByNameAndNeedsANewLibrary) {
  go_on_to(3);
  EXPECT_THAT([&] { (*next)->start(world, schedule, log); },
              testing::ThrowsMessage<Thrown>(testing::HasSubstr("rules::Counter")));

  const prefab::Library new_library = library_for(*next);
  prefab::World new_world{new_library};
  prefab::Schedule new_schedule{new_world, {.threads = 1}};
  (*next)->start(new_world, new_schedule, log);
  new_schedule.run(0).value();
  EXPECT_EQ(log, "idle calm idle 31 ");
}

}  // namespace
