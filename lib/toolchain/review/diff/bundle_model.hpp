#pragma once

#include <toolchain/review/model.hpp>
#include <toolchain/review/standalone_bundle.hpp>

namespace prefab::review {

/// A bundle's prefabs in the form that sources resolve to, but with no positions, bases or `was`.
/// `file` must outlive the result. Throws `Exception` for a prefab that sources could not describe.
Project model_bundle(const StandaloneBundle& file);

}  // namespace prefab::review
