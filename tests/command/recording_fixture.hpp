#pragma once

#include <gtest/gtest.h>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::test {

/// A recorder in which one entity has been reserved.
class RecordingFixture : public testing::Test {
 protected:
  const Type& type(std::string_view name) const { return *registry_->find(name).value(); }
  EntityRecorder root() { return commands_.on(root_); }

  /// Seals what was recorded, and starts afresh.
  Result<Buffer> seal() {
    Result<Buffer> sealed = std::exchange(commands_, Recorder(*registry_)).seal();
    root_ = commands_.reserve();
    return sealed;
  }

  testing::AssertionResult is_refused(std::string_view words,
                                      ErrorCode code = ErrorCode::invalid_command) {
    return fails_with(seal(), code, words);
  }

  std::string flat_listing() { return seal()->flatten()->to_string(); }

  std::unique_ptr<Registry> registry_ = detail::make_registry(specimen::schema()).value();
  Recorder commands_{*registry_};
  Entity root_ = commands_.reserve();
};

}  // namespace prefab::test
