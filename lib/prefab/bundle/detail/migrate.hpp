// Loads a bundle that was baked for another schema. It is read and checked by its own table of
// types, like any bundle, and each buffer is then recorded again with converted values. So the
// result has passed every check that a new recording must, and a flat buffer stays flat.
#pragma once

#include <prefab/bundle/detail/bundle_reader.hpp>

namespace prefab::detail {

CheckedBundle migrate_bundle(const Registry& registry, const Body& body,
                             const LoadOptions& options);

}  // namespace prefab::detail
