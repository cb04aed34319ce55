#pragma once

#include <prefab/review/detail/bundle_file.hpp>
#include <prefab/review/detail/model.hpp>

namespace prefab::review::detail {

/// A bundle's prefabs in the form that sources resolve to, but with no positions, bases or `was`.
/// `file` must outlive the result. Throws `Exception` for a prefab that sources could not describe.
Project model_bundle(const BundleFile& file);

}  // namespace prefab::review::detail
