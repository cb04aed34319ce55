#include <toolchain/edit/rename.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include <toolchain/edit/old_names.hpp>
#include <toolchain/edit/proof.hpp>

namespace prefab::toolchain {
namespace {

/// Whether it can take another name's place in any scalar, with quotes or without, and in a table.
bool is_harmless(std::string_view name) {
  return is_identifier(name) && lower_case(name) != "null";
}

/// Gathers the edits to a project's files.
class Rewriter {
 public:
  explicit Rewriter(const Project& project) : project_(project) {
    for (const std::shared_ptr<const Document>& document : project.documents)
      documents_.emplace(&document->source(), document.get());
  }

  /// Null for a table.
  const Document* document_of(Location where) const {
    const auto found = documents_.find(&project_.source_of(where));
    return found == documents_.end() ? nullptr : found->second;
  }

  void add(std::uint32_t file, const std::vector<Edit>& edits) {
    edits_[file].insert(edits_[file].end(), edits.begin(), edits.end());
  }

  /// Returns false if the name is not written out there.
  bool rewrite(const Use& use, std::string_view name) {
    const SourceText& source = project_.source_of(use.where);
    const Document* document = document_of(use.where);
    const Node* scalar =
        document == nullptr ? nullptr : find_spot(*document, use.where.offset).scalar;
    if (use.is_verbatim && (is_harmless(name) || scalar == nullptr)) {
      names_[use.where.file].push_back(
          {{use.where.offset, use.where.offset + use.size}, std::string(name)});
      return true;
    }
    if (scalar == nullptr) return false;
    // The whole scalar is written again, since it has escapes or may need quotes.
    std::map<std::size_t, std::pair<std::size_t, std::string_view>>& parts =
        scalars_[{use.where.file, scalar}];
    const std::string_view text = scalar->text();
    if (const std::optional<std::uint32_t> start = source.offset_of(text);
        start && use.is_verbatim) {
      parts[use.where.offset - *start] = {use.size, name};
      return true;
    }
    // The proof will tell if another step of the same name was meant to stay.
    bool is_found = false;
    for (std::string_view rest = text; !rest.empty();) {
      const std::size_t at = text.size() - rest.size();
      const std::string_view step =
          use.kind == NameKind::child ? take_until(rest, '/') : std::exchange(rest, {});
      const bool is_it = step == use.name ||
                         (use.is_old && step == text && text.find('$') == std::string_view::npos);
      if (is_it) parts[at] = {step.size(), name};
      is_found = is_found || is_it;
    }
    return is_found;
  }

  /// The file `first` comes first.
  Result<std::vector<RewrittenFile>> finish(std::uint32_t first = 0) {
    for (const auto& [place, parts] : scalars_) {
      std::string text(place.second->text());
      for (auto part = parts.rbegin(); part != parts.rend(); ++part)
        text.replace(part->first, part->second.first, part->second.second);
      if (!parts.empty())
        names_[place.first].push_back(
            set_text(*project_.sources[place.first - 1], *place.second, text));
    }
    for (auto& [file, names] : names_) {
      // A list of old names that is written anew has its names already.
      const std::vector<Edit>& others = edits_[file];
      std::erase_if(names, [&](const Edit& name) {
        return std::ranges::any_of(others, [&](const Edit& other) {
          return other.range.begin <= name.range.begin && name.range.end <= other.range.end;
        });
      });
      add(file, names);
    }
    std::vector<RewrittenFile> files;
    for (const auto& [file, edits] : edits_) {
      Result<std::string> bytes = apply_edits(*project_.sources[file - 1], edits);
      if (!bytes) return bytes.error();
      files.insert(file == first ? files.begin() : files.end(),
                   {project_.sources[file - 1], std::move(*bytes), edits});
    }
    return files;
  }

 private:
  const Project& project_;
  std::map<const SourceText*, const Document*> documents_;
  std::map<std::uint32_t, std::vector<Edit>> edits_;  // These are all by file.
  std::map<std::uint32_t, std::vector<Edit>> names_;
  /// For each scalar, by offset in its text: how many bytes to replace, and with what.
  std::map<std::pair<std::uint32_t, const Node*>,
           std::map<std::size_t, std::pair<std::size_t, std::string_view>>>
      scalars_;
};

Rewrite refused(const Project& project, const Reporter& reporter) {
  Rewrite rewrite;
  rewrite.report.status = Status::invalid;
  rewrite.report.diagnostics = reporter.diagnostics(project.sources);
  return rewrite;
}

/// What already has the new name, in the namespace of `named`.
Location find_holder(const Project& project, const review::Named& named, std::string_view name) {
  const bool is_member = named.kind == NameKind::field || named.kind == NameKind::value ||
                         named.kind == NameKind::parameter;
  const Result<review::Named> holder = review::find_named(
      project, named.kind,
      is_member ? fmt::format("{}.{}", named.owner->name.text, name) : std::string(name));
  const bool is_another =
      named.kind != NameKind::child && holder && holder->definition.name != named.definition.name;
  return is_another ? holder->definition.where : Location();
}

void check_new_name(const Project& project, const review::Named& named, std::string_view name,
                    Reporter& reporter) {
  const Location where = named.definition.where;
  const std::string_view kind = review::kind_words[static_cast<std::size_t>(named.kind)];
  const bool is_free_text = named.kind == NameKind::prefab || named.kind == NameKind::child;
  if (name == named.definition.name) {
    reporter.error(where, fmt::format("this {} is called {} already", kind, quote(name)));
  } else if (is_free_text ? check_utf8(name) ||
                                (named.kind == NameKind::child && name.find('/') != name.npos)
                          : !is_identifier(name)) {
    reporter.error(where, fmt::format("{} cannot be the name of a {}", quote(name), kind))
        .help(is_free_text ? "give the new name alone"
                           : "give the new name alone, as an identifier");
  } else if (const Location holder = find_holder(project, named, name)) {
    reporter.error(holder, fmt::format("the name {} is taken by this {}", quote(name), kind));
  }
}

/// What a false `if` or an empty loop drops has no meaning, so a name there cannot be told from a
/// word that only looks like it.
void warn_of_unread(const Project& project, const Rewriter& rewriter, std::string_view name,
                    Reporter& reporter) {
  for (const auto& [start, end] : project.unread) {
    if (project.is_in_base(start)) continue;
    const std::string_view text = project.source_of(start).text().substr(0, end);
    const auto is_in_word = [&](std::size_t at) {
      return !leading_word(text.substr(at, 1)).empty();
    };
    for (std::size_t at = text.find(name, start.offset); at != text.npos;
         at = text.find(name, at + 1)) {
      const Location where{start.file, static_cast<std::uint32_t>(at)};
      const Node* scalar = find_spot(*rewriter.document_of(where), where.offset).scalar;
      const bool is_in_comment = scalar == nullptr || scalar->range.begin > at;
      if (is_in_comment || is_in_word(at - 1) || is_in_word(at + name.size()) ||
          std::ranges::binary_search(project.uses, where, {}, &Use::where))
        continue;
      reporter
          .warning(where, fmt::format("this {} stays as it is: an 'if' or an empty loop leaves it "
                                      "out, so it is never read",
                                      quote(name)))
          .help("if it names the same thing, rename it by hand");
    }
  }
}

/// The same thing, as another of the projects has it.
review::Named as_in(const Project& project, review::Named named) {
  named.owner = project.owner_of(named.definition.where);
  named.field = nullptr;
  return named;
}

/// Adds one project's files to `rewrite`, or else its errors. Two layers may share a file.
void gather(Rewrite& rewrite, Result<std::vector<RewrittenFile>> files) {
  if (!files) return add_error(rewrite.report, files.error());
  std::set<std::string> taken;
  for (const RewrittenFile& file : rewrite.files) taken.insert(file.before->name);
  for (RewrittenFile& file : *files) {
    if (!taken.contains(file.before->name)) rewrite.files.push_back(std::move(file));
  }
}

Rewrite proved(const Projects& projects, Rewrite rewrite, const Reload& reload,
               const review::Named* named, std::string_view new_name) {
  if (!rewrite.report || rewrite.files.empty()) return {std::move(rewrite.report)};
  const Projects after = reload(rewrite.files);
  if (Report report = report_of(after); !report || after.size() != projects.size()) {
    std::erase_if(report.diagnostics,
                  [](const Diagnostic& one) { return one.severity == Severity::warning; });
    add_error(report, {ErrorCode::invalid_source,
                       "nothing was written, since the project would then have these errors"});
    return {std::move(report)};
  }
  for (std::size_t index = 0; index < projects.size(); ++index) {
    const Project& project = projects[index];
    const bool has_it = named != nullptr && has_file(project, named->definition.where);
    const review::Named own = has_it ? as_in(project, *named) : review::Named{};
    const std::optional<Difference> difference =
        find_difference(project, after[index], has_it ? &own : nullptr, new_name);
    if (!difference) continue;
    Reporter reporter;
    reporter
        .error(
            difference->where,
            fmt::format("nothing was written, since that would also change {}", difference->what))
        .help("if an alias or a constant gives the same text two meanings, write one of them out");
    return refused(project, reporter);
  }
  return rewrite;
}

/// Null unless the name is written out where it is defined.
const Node* defining_scalar(const Rewriter& rewriter, const review::Named& named,
                            Reporter& reporter) {
  const Definition& definition = named.definition;
  const Document* document = rewriter.document_of(definition.where);
  const Node* scalar =
      document == nullptr ? nullptr : find_spot(*document, definition.where.offset).scalar;
  if (scalar != nullptr && scalar->text() == definition.name) return scalar;
  const bool is_made = scalar != nullptr && scalar->text().find("$(") != std::string_view::npos;
  reporter
      .error(definition.where, fmt::format("cannot rename {}: its name is not written out here",
                                           quote(definition.name)))
      .help(is_made
                ? "change the cell or the item that gives it; to keep the old name, put that in "
                  "a column 'old' and write 'was: [$row.old]' here, and then 'check --fix' "
                  "rewrites its uses"
                : "write the name out here, or rename it by hand");
  return nullptr;
}

void rename_definition(Rewriter& rewriter, const review::Named& named, const Node& scalar,
                       std::string_view new_name, bool keeps_old_name) {
  const Definition& definition = named.definition;
  const Document& document = *rewriter.document_of(definition.where);
  const std::optional<std::uint32_t> start = document.source().offset_of(scalar.text());
  rewriter.rewrite({.where = {definition.where.file, start.value_or(definition.where.offset)},
                    .size = static_cast<std::uint32_t>(definition.name.size()),
                    .name = definition.name,
                    .is_verbatim = start.has_value()},
                   new_name);
  if (named.kind == NameKind::constant) return;
  const bool is_value = named.kind == NameKind::value;
  const Entry* entry =
      find_spot(document, (is_value ? named.owner->name.where : definition.where).offset).entry;
  if (entry == nullptr) return;
  rewriter.add(definition.where.file,
               edit_old_names(document, {entry, is_value, keeps_old_name ? definition.name : "",
                                         new_name, definition.name}));
}

/// Adds the edits to one project's own files, and its warnings or errors.
void rename_in(const Project& project, const review::Named& named, std::string_view new_name,
               bool keeps_old_name, Rewrite& rewrite) {
  const Definition& definition = named.definition;
  Reporter reporter;
  Rewriter rewriter(project);
  check_new_name(project, named, new_name, reporter);
  if (!reporter.failed() && !project.is_in_base(definition.where)) {
    if (const Node* scalar = defining_scalar(rewriter, named, reporter))
      rename_definition(rewriter, named, *scalar, new_name, keeps_old_name);
  }
  for (const Use& use : reporter.failed() ? std::vector<Use>() : review::uses_of(project, named)) {
    if (project.is_in_base(use.where)) continue;
    ++rewrite.use_count;
    if (rewriter.rewrite(use, new_name)) continue;
    reporter
        .error(use.where, fmt::format("cannot rename {}: this use of it is not written out",
                                      quote(definition.name)))
        .help("write the name out here, or rename it by hand");
  }
  if (reporter.failed()) {
    rewrite = refused(project, reporter);
    return;
  }
  warn_of_unread(project, rewriter, definition.name, reporter);
  append_report(rewrite.report, {.diagnostics = reporter.diagnostics(project.sources)});
  gather(rewrite, rewriter.finish(definition.where.file));
}

}  // namespace

Rewrite plan_rename(const Projects& projects, const review::Named& named, std::string_view new_name,
                    bool keeps_old_name, const Reload& reload) {
  const Location where = named.definition.where;
  const auto home = std::ranges::find_if(projects, [&](const Project& project) {
    return has_file(project, where) && !project.is_in_base(where);
  });
  if (home == projects.end()) {
    Reporter reporter;
    reporter.error(
        where, fmt::format("cannot rename {}: it belongs to a base", quote(named.definition.name)));
    return refused(holder_of(projects, where), reporter);
  }
  Rewrite rewrite;
  rename_in(*home, as_in(*home, named), new_name, keeps_old_name, rewrite);
  for (const Project& project : projects) {
    if (rewrite.report && &project != &*home && has_file(project, where))
      rename_in(project, as_in(project, named), new_name, keeps_old_name, rewrite);
  }
  return proved(projects, std::move(rewrite), reload, &named, new_name);
}

Rewrite plan_fixes(const Projects& projects, const Reload& reload) {
  Rewrite rewrite;
  for (const Project& project : projects) {
    Rewriter rewriter(project);
    for (const Use& use : project.uses) {
      if (use.is_old && !project.is_context(use.where) && !project.is_in_base(use.where) &&
          rewriter.rewrite(use, use.name))
        ++rewrite.use_count;
    }
    gather(rewrite, rewriter.finish());
  }
  return proved(projects, std::move(rewrite), reload, nullptr, {});
}

}  // namespace prefab::toolchain
