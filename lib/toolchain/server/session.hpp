// The project as an editor has it: the files on the disk, with the open ones' text laid over them.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <toolchain/edit/rewrite.hpp>
#include <toolchain/language/project_file.hpp>
#include <toolchain/language/workspace.hpp>
#include <toolchain/server/positions.hpp>
#include <toolchain/server/transport.hpp>
#include <toolchain/server/watch.hpp>

namespace prefab::server {

/// What the client has said that it can do.
struct Abilities {
  Units units = Units::utf16;
  bool shows_markdown = false;
  bool shows_notes = false;
  bool shows_nested_symbols = false;
};

/// A file is known by its absolute path, which is also its name in the project.
///
/// A layer costs as much as the project under it. So only one is kept, and after an edit those with
/// no open file wait for `check_next_layer`.
class Session {
 public:
  Abilities client;
  /// What the request in hand has to tell the user beside its result.
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> folders;  ///< Of the workspace.

  /// Empty for what is no file.
  static std::string name_of(const Json& uri);
  std::string uri_of(const std::string& name) const;

  void open(const std::string& uri, std::string text);
  /// Applies the protocol's `contentChanges`.
  void change(const std::string& name, const Json& changes);
  void close(const std::string& name);
  /// Null unless it is open.
  const std::string* open_text(const std::string& name) const;

  /// Whether the project must be loaded again. A thorough look at the disk costs more.
  bool is_stale(bool is_thorough);
  void mark_stale() { is_stale_ = true; }
  void load();
  bool has_unchecked_layers() const { return !unchecked_.empty(); }
  /// Returns whether that may have changed the diagnostics.
  bool check_next_layer();
  /// What `check` would say, as far as the layers have been checked.
  toolchain::Report report() const;

  /// Starts a request about this file, which may be a layer's.
  void focus(const std::string& name);
  /// The layer in focus, or else the project. It has recorded its uses. With no project it is
  /// empty.
  const toolchain::Project& project() const { return view().project; }
  const std::filesystem::path& asset_root() const { return view().asset_root; }
  bool has_layers() const { return !found_.layers.empty(); }
  toolchain::Reload reloader();
  /// Warns of the levels and mods that a rename would not reach.
  toolchain::Report warn_of_unreached() const;

  /// 0 unless it is a file of `project()`.
  std::uint32_t file_number(const std::string& name) const;
  /// Also for the project file and the files of any layer. Null if there is none of that name.
  const toolchain::SourceText* source(const std::string& name) const;

  Json range(const toolchain::SourceText& source, toolchain::TextRange range);
  Json location(const toolchain::SourceText& source, toolchain::TextRange range);

 private:
  struct OpenFile {
    std::string uri;  // As the client spells it.
    std::string text;
  };

  struct View {
    toolchain::Project project;
    std::filesystem::path asset_root;
    std::map<std::string, std::uint32_t> numbers;  // Of the files that an editor could open.
  };

  toolchain::ProjectFile find_sources() const;
  toolchain::Project load_from(const toolchain::ProjectFile& found, bool is_layer);
  View view_of(const toolchain::ProjectFile& found, bool is_layer);
  const View& view() const { return is_in_layer_ ? layer_view_ : own_view_; }
  const toolchain::ListedLayer* layer_with(const std::string& name) const;
  void view_layer(const toolchain::ListedLayer& layer);
  void check_layer(const toolchain::ListedLayer& layer);
  void follow();

  toolchain::Workspace workspace_;
  toolchain::SourceWatch watch_;
  std::map<std::string, OpenFile> open_;
  bool is_stale_ = true;
  toolchain::ProjectFile found_;
  View own_view_;
  View layer_view_;
  const toolchain::ListedLayer* viewed_layer_ = nullptr;
  bool is_in_layer_ = false;
  std::map<std::string, toolchain::Report> checked_;  // Each layer's last, by its name.
  std::map<std::string, std::shared_ptr<const toolchain::SourceText>> layer_sources_;
  std::deque<const toolchain::ListedLayer*> unchecked_;
  std::unique_ptr<toolchain::SourceText> project_file_;
  std::map<const toolchain::SourceText*, PositionFinder> finders_;
};

Position position_from(const Json& position);
/// Whether an editor could open its file. It cannot open a source that a bundle keeps.
bool can_open(const toolchain::Project& project, toolchain::Location where);

}  // namespace prefab::server
