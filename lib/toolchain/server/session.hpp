// The project as an editor has it: the files on the disk, with the open ones' text laid over them.
#pragma once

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
class Session {
 public:
  Abilities client;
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
  /// It has recorded its uses. With no project it is empty.
  const toolchain::Project& project() const { return project_; }
  const std::filesystem::path& asset_root() const { return asset_root_; }
  toolchain::Reload reloader();

  /// 0 unless it is one of the project's.
  std::uint32_t file_number(const std::string& name) const;
  /// Also for the project file. Null if there is none of that name.
  const toolchain::SourceText* source(const std::string& name) const;

  Json range(const toolchain::SourceText& source, toolchain::TextRange range);
  Json location(const toolchain::SourceText& source, toolchain::TextRange range);

 private:
  struct OpenFile {
    std::string uri;  // As the client spells it.
    std::string text;
  };

  toolchain::ProjectFile find_sources() const;
  toolchain::Project load_from(const toolchain::ProjectFile& found);

  toolchain::Workspace workspace_;
  toolchain::SourceWatch watch_;
  std::map<std::string, OpenFile> open_;
  bool is_stale_ = true;
  toolchain::Project project_;
  std::filesystem::path asset_root_;
  std::map<std::string, std::uint32_t> numbers_;
  std::unique_ptr<toolchain::SourceText> project_file_;
  std::map<const toolchain::SourceText*, PositionFinder> finders_;
};

Position position_from(const Json& position);

}  // namespace prefab::server
