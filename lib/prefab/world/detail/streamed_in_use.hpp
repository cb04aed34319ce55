#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace prefab::detail {

struct BufferData;
class StreamedData;
class Structure;

/// Keeps the texts and lists of streamed bundles for as long as a world's entities have any.
class StreamedInUse {
 public:
  /// The buffer's values are about to enter the world.
  void keep(const BufferData& data);
  /// Lets go of what has been unloaded, and is in none of the world's components or queued events.
  /// It reads all components that can hold a handle, if there is any such data.
  void release(const Structure& structure);
  /// The same, if the library's count of retirements is another than the last time.
  void release_after(std::uint64_t retirements, const Structure& structure);

 private:
  std::vector<std::shared_ptr<const StreamedData>> kept_;
  std::uint64_t retirements_ = 0;
};

}  // namespace prefab::detail
