#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include <prefab/command/prefab.hpp>
#include <prefab/reload/detail/version.hpp>

namespace prefab::detail {

/// For each prefab that a tracker has spawned, the newest version that it has seen.
class NewestVersions {
 public:
  struct Entry {
    Prefab prefab;
    std::uint64_t number = 0;
    /// An error while the prefab is not loaded, or cannot be spawned.
    Result<std::shared_ptr<const Version>> version;
    /// It is newer than the last `settle`, so instances may be behind it.
    bool is_news = false;
  };

  explicit NewestVersions(const Registry& registry) : registry_(registry) {}

  /// The version that is loaded now. The prefab is followed from here on.
  Result<std::shared_ptr<const Version>> load(Prefab prefab);
  /// Of a prefab that is followed.
  const Entry& at(Prefab prefab) const;

  /// Takes in all that has been loaded since, and says whether any entry is news.
  bool refresh();
  /// The instances have caught up.
  void settle();

 private:
  const Registry& registry_;
  std::map<std::uint32_t, Entry> entries_;  ///< By the id of the prefab's slot.
};

}  // namespace prefab::detail
