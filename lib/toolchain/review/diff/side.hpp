#pragma once

#include <memory>
#include <string>
#include <vector>

#include <toolchain/language/project_file.hpp>
#include <toolchain/language/workspace.hpp>
#include <toolchain/review/model.hpp>
#include <toolchain/review/standalone_bundle.hpp>

namespace prefab::review {

/// Where one side of a diff comes from. One file may be a bundle, whatever its name; an empty
/// folder holds nothing.
struct SideInput {
  Input input;
  std::shared_ptr<const FileSystem> files;  ///< Null for the disk.
  std::string name;                         ///< Such as `'HEAD~1'` or `the working tree`.
  Report problems;                          ///< Those of its project file.
  std::vector<Input> bases{};               ///< Likewise. They come before those of the options.
  std::vector<ListedLayer> layers{};        ///< Likewise.
  /// If it has one, its copies and its layers share that, and so each file is parsed once.
  std::shared_ptr<Workspace> workspace{};
};

/// One side of a diff. It can be compared only if `project.report` is ok.
struct Side {
  std::unique_ptr<StandaloneBundle> bundle;  ///< Null for sources.
  Project project;
};

struct Sides {
  Side before;
  Side after;
};

/// Resolves both inputs, at the same time unless the options ask for one thread.
Sides load_sides(SideInput before, SideInput after, const ProjectOptions& options = {});

}  // namespace prefab::review
