#include <toolchain/server/session.hpp>

#include <algorithm>
#include <set>

#include <prefab/core/detail/files.hpp>
#include <toolchain/language/left_out.hpp>

namespace prefab::server {

namespace fs = std::filesystem;
using namespace toolchain;
using prefab::detail::from_utf8;
using prefab::detail::to_utf8;

Position position_from(const Json& position) {
  const auto number = [&](const char* key) {
    if (!position.at(key).is_number_unsigned())
      throw Refusal{Refusal::invalid_params, "a position has numbers from 0 up"};
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(position.at(key).get<std::uint64_t>(), ~std::uint32_t{0}));
  };
  return {number("line"), number("character")};
}

bool can_open(const Project& project, Location where) {
  std::error_code absent;
  return !project.is_in_base(where) || exists(from_utf8(project.source_of(where).name), absent);
}

std::string Session::name_of(const Json& uri) {
  const std::optional<std::string> path = path_of_uri(uri.get_ref<const std::string&>());
  return path && !check_utf8(*path) ? to_utf8(from_utf8(*path).lexically_normal()) : "";
}

std::string Session::uri_of(const std::string& name) const {
  const auto found = open_.find(name);
  return found == open_.end() ? uri_of_path(name) : found->second.uri;
}

void Session::open(const std::string& uri, std::string text) {
  const std::string name = name_of(uri);
  if (name.empty()) return;
  open_[name] = {uri, std::move(text)};
  is_stale_ = true;
}

void Session::change(const std::string& name, const Json& changes) {
  const auto file = open_.find(name);
  if (file == open_.end()) return;
  is_stale_ = true;
  std::string& text = file->second.text;
  for (const Json& change : changes) {
    const auto& replacement = change.at("text").get_ref<const std::string&>();
    if (!change.contains("range") || change["range"].is_null()) {
      text = replacement;
      continue;
    }
    const std::uint32_t begin =
        offset_at(text, position_from(change["range"].at("start")), client.units);
    const std::uint32_t end =
        offset_at(text, position_from(change["range"].at("end")), client.units);
    text.replace(begin, std::max(begin, end) - begin, replacement);
  }
}

void Session::close(const std::string& name) {
  open_.erase(name);
  workspace_.remove_overlay(from_utf8(name));
  is_stale_ = true;
}

const std::string* Session::open_text(const std::string& name) const {
  const auto found = open_.find(name);
  return found == open_.end() ? nullptr : &found->second.text;
}

bool Session::is_stale(bool is_thorough) {
  // Even if it is stale already, so that the watch does not tell of the same change afterwards.
  if (is_thorough ? watch_.poll_all() : watch_.poll_some()) is_stale_ = true;
  return is_stale_;
}

/// The first project of the workspace's folders, or else the nearest above an open file. Its
/// `assets` are the paths whose coming or going would alter that choice.
ProjectFile Session::find_sources() const {
  std::vector<fs::path> starts = folders;
  for (const auto& [name, file] : open_) {
    for (fs::path folder = from_utf8(name).parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
      const auto holds = [&](const fs::path& top) { return lies_in(folder, top); };
      if (!folders.empty() && std::ranges::none_of(folders, holds)) break;
      starts.push_back(folder);
    }
  }
  ProjectFile found;
  std::vector<fs::path> deciding;
  for (auto start = starts.begin(); start != starts.end() && found.report && found.sources.empty();
       ++start) {
    deciding.push_back(*start / project_file_name);
    if (const std::optional<fs::path> file = find_project_file(*start)) {
      found = read_project_file(*disk(), (*start / *file).lexically_normal());
      break;
    }
    for (const char* name : default_folders) {
      if (std::error_code absent; exists(deciding.emplace_back(*start / name), absent))
        found.sources.push_back(deciding.back());
    }
  }
  found.report.assets = std::move(deciding);
  return found;
}

Project Session::load_from(const ProjectFile& found, bool is_layer) {
  Project project;
  if (found.report && !found.sources.empty())
    project = workspace_.load({found.sources},
                              {.read = {.asset_root = found.asset_root, .bases = found.bases},
                               .record_uses = true,
                               .trusts_bases = is_layer});
  add_report(project.report, found.report);
  project.report.assets.insert(project.report.assets.end(), found.report.assets.begin(),
                               found.report.assets.end());
  return project;
}

Session::View Session::view_of(const ProjectFile& found, bool is_layer) {
  View view{load_from(found, is_layer), found.asset_root, {}};
  for (std::uint32_t number = 1; number <= view.project.sources.size(); ++number) {
    const auto& source = view.project.sources[number - 1];
    if (source && can_open(view.project, {number, 0})) view.numbers.emplace(source->name, number);
  }
  return view;
}

void Session::load() {
  for (const auto& [name, file] : open_) workspace_.set_overlay(from_utf8(name), file.text);
  finders_.clear();
  unchecked_.clear();
  viewed_layer_ = nullptr;
  is_in_layer_ = false;
  own_view_ = {};
  layer_view_ = {};
  found_ = find_sources();
  if (!found_.report) found_.layers.clear();
  own_view_ = view_of(found_, false);
  project_file_.reset();
  if (!found_.report.files.empty()) {
    Result<std::string> bytes = disk()->read(found_.report.files.front());
    project_file_ = std::make_unique<SourceText>(to_utf8(found_.report.files.front()),
                                                 bytes ? std::move(*bytes) : "");
  }
  std::erase_if(checked_, [&](const auto& one) {
    return std::ranges::count(found_.layers, one.first, &ListedLayer::name) == 0;
  });
  // What was said of an open file was said of its earlier text.
  for (auto& [name, layer] : checked_) {
    std::erase_if(layer.diagnostics,
                  [&](const Diagnostic& one) { return open_.contains(one.span.file); });
  }
  if (own_view_.project.report) {
    std::set<const ListedLayer*> in_use;
    for (const auto& [name, file] : open_) in_use.insert(layer_with(name));
    for (const ListedLayer& layer : found_.layers)
      in_use.contains(&layer) ? check_layer(layer) : unchecked_.push_back(&layer);
  }
  is_stale_ = false;
  follow();
}

/// What the watch has only now come to know may have changed while it was read.
void Session::follow() {
  Report all = own_view_.project.report;
  for (const auto& [name, layer] : checked_) append_report(all, layer);
  if (!watch_.follow(all)) is_stale_ = true;
}

/// The innermost, or null.
const ListedLayer* Session::layer_with(const std::string& name) const {
  const fs::path path = from_utf8(name);
  const ListedLayer* found = nullptr;
  for (const ListedLayer& layer : found_.layers) {
    if (lies_in(path, layer.path) && (found == nullptr || lies_in(layer.path, found->path)))
      found = &layer;
  }
  return found;
}

void Session::view_layer(const ListedLayer& layer) {
  finders_.clear();
  viewed_layer_ = nullptr;
  is_in_layer_ = false;
  layer_view_ = {};
  layer_view_ = view_of(read_layer(*disk(), found_, layer), true);
  viewed_layer_ = &layer;
}

void Session::check_layer(const ListedLayer& layer) {
  view_layer(layer);
  Report& report = checked_[layer.name] = layer_view_.project.report;
  std::erase_if(report.files,
                [&](const fs::path& file) { return own_view_.numbers.contains(to_utf8(file)); });
  for (const auto& [name, number] : layer_view_.numbers) {
    if (!own_view_.numbers.contains(name))
      layer_sources_[name] = layer_view_.project.sources[number - 1];
  }
}

bool Session::check_next_layer() {
  const ListedLayer& layer = *unchecked_.front();
  unchecked_.pop_front();
  const std::vector<Diagnostic>& diagnostics = checked_[layer.name].diagnostics;
  const bool had_any = !diagnostics.empty();
  check_layer(layer);
  if (unchecked_.empty()) follow();
  return had_any || !diagnostics.empty();
}

Report Session::report() const {
  Report all{.diagnostics = own_view_.project.report.diagnostics};
  if (!own_view_.project.report) return all;
  for (const auto& [name, layer] : checked_) append_report(all, {.diagnostics = layer.diagnostics});
  return all;
}

void Session::focus(const std::string& name) {
  finders_.clear();
  const ListedLayer* layer = layer_with(name);
  if (layer != nullptr && layer != viewed_layer_) view_layer(*layer);
  is_in_layer_ = layer != nullptr;
}

Reload Session::reloader() {
  return [this](std::span<const RewrittenFile> files) {
    for (const RewrittenFile& file : files)
      workspace_.set_overlay(from_utf8(file.before->name), file.bytes);
    const ProjectFile found = find_sources();
    Projects projects;
    projects.push_back(load_from(found, false));
    for (const ListedLayer& layer : found.layers) {
      if (projects.front().report)
        projects.push_back(load_from(read_layer(*disk(), found, layer), true));
    }
    for (const RewrittenFile& file : files) workspace_.remove_overlay(from_utf8(file.before->name));
    for (const auto& [name, file] : open_) workspace_.set_overlay(from_utf8(name), file.text);
    return projects;
  };
}

Report Session::warn_of_unreached() const {
  Report report = warn_of_layers_above(*disk(), found_);
  // Those of its bases come before it.
  if (!found_.report.files.empty())
    add_report(report, warn_of_unlisted(*disk(), found_.report.files.back(), found_, true));
  return report;
}

std::uint32_t Session::file_number(const std::string& name) const {
  const auto found = view().numbers.find(name);
  return found == view().numbers.end() ? 0 : found->second;
}

const SourceText* Session::source(const std::string& name) const {
  if (const std::uint32_t number = file_number(name); number != 0)
    return project().sources[number - 1].get();
  if (const auto found = layer_sources_.find(name); found != layer_sources_.end())
    return found->second.get();
  return project_file_ && project_file_->name == name ? project_file_.get() : nullptr;
}

Json Session::range(const SourceText& source, TextRange range) {
  PositionFinder& find = finders_.try_emplace(&source, source, client.units).first->second;
  const auto position = [&](std::uint32_t offset) {
    const Position found = find(std::min(offset, static_cast<std::uint32_t>(source.text().size())));
    return Json{{"line", found.line}, {"character", found.character}};
  };
  Json start = position(range.begin);
  return {{"start", std::move(start)}, {"end", position(range.end)}};
}

Json Session::location(const SourceText& source, TextRange text) {
  return {{"uri", uri_of(source.name)}, {"range", range(source, text)}};
}

}  // namespace prefab::server
