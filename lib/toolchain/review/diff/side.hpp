#pragma once

#include <memory>

#include <toolchain/review/model.hpp>
#include <toolchain/review/standalone_bundle.hpp>

namespace prefab::review {

/// One side of a diff. It can be compared only if `project.report` is ok.
struct Side {
  std::unique_ptr<StandaloneBundle> bundle;  ///< Null for sources.
  Project project;
};

struct Sides {
  Side before;
  Side after;
};

/// Resolves both inputs, at the same time unless the options ask for one thread. An input that is
/// one file may be a bundle, whatever its name; one that is an empty folder holds nothing.
Sides load_sides(compiler::Input before, compiler::Input after,
                 const toolchain::ProjectOptions& options = {});

}  // namespace prefab::review
