#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include <toolchain/language/model/project.hpp>
#include <toolchain/syntax/reporter.hpp>
#include <toolchain/syntax/suggest.hpp>

namespace prefab::toolchain {

class Templates;

/// Gives a variable another value until the end of a block.
template <class T>
class [[nodiscard]] Temporarily {
 public:
  Temporarily(T& variable, T value) : variable_(variable), old_(std::exchange(variable, value)) {}
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;
  ~Temporarily() { variable_ = old_; }

 private:
  T& variable_;
  T old_;
};

/// What all the stages that turn nodes into a project share, and the checks that they all make.
class Context {
 public:
  Context(Project& target, const ProjectOptions& settings, Reporter& problems);
  ~Context();

  Project& project;
  const ProjectOptions& options;
  Reporter& reporter;
  Arena& arena;
  bool has_unread_file = false;  ///< It may define any name.
  bool has_patches = false;
  const std::unique_ptr<Templates> templates;

  // Only the workspace touches files.
  /// Reports an asset that is not under the asset root. Empty if there is no root.
  std::function<void(const Name& path)> check_asset;
  /// Reads the table that a constant names. Null after a mistake, which it reports.
  std::function<const Table*(const Name& path)> read_table;

  // These shape the problems that are reported meanwhile.
  const Round* round = nullptr;  ///< Each place is told of once, with a note of the variables.
  /// The `$name` whose value is being read, if any. That is where a wrong value is told of.
  Name substituted;
  bool is_silent = false;
  /// Drops the problems in this stretch, which follow from one that was reported.
  void mute(Location from, std::uint32_t end) { muted_ = {from, {from.file, end}}; }

  Edition new_edition() { return ++edition_; }

  /// Reports that `node` is not what was `wanted`, unless it was reported before.
  void mismatch(const Node& node, std::string_view wanted, std::string help = {});
  bool check_identifier(const Name& name, std::string_view what);

  /// Reports a name that is not among those that `offer` gives to the suggestion.
  Problem& unknown(const Name& name, std::string message,
                   const std::function<void(Suggestion&)>& offer);
  /// `own` and `other` are the two, if they are prefabs or children.
  void defined_twice(const Name& name, Location first, std::string_view what,
                     const EntitySyntax* own = nullptr, const EntitySyntax* other = nullptr);
  /// Makes `name` stand for one of a type's fields, cases or enumerators.
  void add_member(TypeModel& type, const Name& name, std::size_t index, std::string_view what);
  /// Records that `used` names what is now called `defined`, and warns if it is an old name.
  void use(NameKind kind, const Name& used, const Name& defined, bool is_old);
  void use(NameKind kind, const Name& used, const Definition& defined) {
    use(kind, used, {defined.name, defined.where}, used.text != defined.name);
  }
  void use_constant(const Name& used, const Constant& constant);
  /// A patch's line takes the place of what the patch of an earlier layer wrote.
  void warn_of_rival(Location where, Location earlier);
  void warn_of_old_name(const Name& used, std::string_view present);
  /// Where `part` stands, if it is a view of a source. Else `otherwise`.
  Location locate(std::string_view part, Location otherwise) const;
  /// A part of a scalar's text, and where it stands, through any quoting and folding.
  Name part_of(const Name& whole, std::size_t offset, std::size_t size) const;
  /// Whether a definition of this name may have been lost to an error that is already reported.
  bool may_be_lost(std::string_view name);
  void lose(const Node& definitions);
  /// With a `$(...)` in it, that is every name which starts alike.
  void lose(std::string_view name);

  /// These report what they do not find, and give null.
  const ResolvedPrefab* find_prefab(const Name& name);
  const TypeModel* find_type(const Name& name, Role role);

  /// An entity path, kept for `Project::uses` until its prefab has all its children.
  struct WrittenPath {
    const ResolvedPrefab* writer;
    std::vector<std::string_view> start;
    Name path;
  };
  std::vector<WrittenPath> written_paths;

  /// An item of a list: where it was first written, and how many before it were written there too.
  using ItemIdentity = std::pair<Location, std::size_t>;
  /// The item that each position under an `edit` was meant for, by its writer, its key and the path
  /// of its entity. That is how the edit finds it again among what other bases have done.
  std::map<std::tuple<const ResolvedPrefab*, const Node*, std::uint64_t>, ItemIdentity>
      edited_items;

 private:
  bool shape(Problem& problem);

  std::pair<Location, Location> muted_;
  std::set<std::pair<Location, Severity>> told_in_loops_;
  std::set<std::string_view> lost_beginnings_;
  std::vector<std::string_view> unparsed_;  // Lost text that may define any of its words.
  std::unordered_map<std::string_view, bool> lost_;
  Edition edition_ = 0;
};

/// "a component", "an enum".
std::string_view describe_kind(const TypeModel& type);

}  // namespace prefab::toolchain
