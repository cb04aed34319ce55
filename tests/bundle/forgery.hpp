// Writes bundles piece by piece, with a correct checksum and whatever contents a test wants.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include <prefab/bundle/detail/envelope.hpp>
#include <prefab/bundle/detail/stream.hpp>
#include <prefab/bundle/detail/type_records.hpp>
#include <prefab/bundle/library.hpp>

#include "support/fails_with.hpp"
#include "support/specimens.hpp"

namespace prefab::test {

class Forgery : public testing::Test {
 protected:
  Forgery() {
    std::vector<const Type*> types(library_.registry().types().begin(),
                                   library_.registry().types().end());
    std::erase_if(types, [](const Type* type) { return type->kind == Kind::opaque; });
    metadata_.types = detail::describe_types(types);
    metadata_.prefabs = {{"Forged", 0}};
  }

  std::uint32_t type(std::string_view expression) {
    metadata_.references.push_back(library_.registry().text(expression).view());
    return static_cast<std::uint32_t>(metadata_.references.size() - 1);
  }

  template <class... Values>
  void add_piece(const Values&... values) {
    std::byte* next = stream_.add_piece((sizeof(values) + ...));
    ((detail::store(next, values), next += sizeof(values)), ...);
  }

  Result<Bundle> load_with_metadata(std::string_view metadata, const LoadOptions& options = {}) {
    const std::span<const std::byte> streams = stream_.bytes();
    Result<Bundle> loaded = library_.load(
        detail::pack(std::as_bytes(std::span(metadata)), {&streams, 1}, 0, metadata_.version),
        options);
    EXPECT_EQ(library_.prefabs().empty(), !loaded);
    if (loaded) library_.unload(*loaded).value();
    return loaded;
  }

  Result<Bundle> load(const LoadOptions& options = {}) {
    return load_with_metadata(write_metadata(metadata_), options);
  }

  testing::AssertionResult is_damaged(std::string_view words) {
    return fails_with(load(), ErrorCode::damaged_bundle, words);
  }

  Library library_{specimen::schema()};
  detail::Metadata metadata_;
  detail::StreamWriter stream_;
};

}  // namespace prefab::test
