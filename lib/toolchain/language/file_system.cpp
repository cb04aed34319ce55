#include <toolchain/language/file_system.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <prefab/bundle/detail/envelope.hpp>
#include <prefab/compiler/input.hpp>
#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform_files.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

namespace fs = std::filesystem;
using prefab::detail::to_utf8;

class Disk final : public FileSystem {
 public:
  Result<FileInfo> info(const fs::path& path) const override {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) return Error{ErrorCode::io, error.message()};
    FileInfo found{fs::is_directory(status) ? FileInfo::Type::folder : FileInfo::Type::other};
    if (fs::is_regular_file(status)) {
      const std::uintmax_t size = fs::file_size(path, error);
      found = {FileInfo::Type::file, error ? 0 : size};
    }
    found.identity = prefab::detail::real_path(path);
    return found;
  }

  Result<std::vector<fs::path>> list(const fs::path& folder) const override {
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
         next.increment(error)) {
      paths.push_back(next->path());
    }
    if (error) return Error{ErrorCode::io, error.message()};
    return paths;
  }

  Result<std::string> read(const fs::path& path) const override {
    return prefab::detail::read_file(
        path, is_bundle_file(path) ? compiler::Limits().bytes : max_file_size);
  }
};

/// With no `.`, no `..` and no slash at the end. The current folder is the empty path.
fs::path plain_form(const fs::path& path) {
  const fs::path normal = (path / "").lexically_normal().parent_path();
  return normal == "." ? fs::path() : normal;
}

}  // namespace

std::shared_ptr<const FileSystem> disk() { return std::make_shared<Disk>(); }

void MemoryFiles::write(const fs::path& path, std::string bytes) {
  files_[plain_form(path)] = std::move(bytes);
}

void MemoryFiles::remove(const fs::path& path) { files_.erase(plain_form(path)); }

Result<FileInfo> MemoryFiles::info(const fs::path& path) const {
  const fs::path plain = plain_form(path);
  const auto found = files_.lower_bound(plain);
  if (found == files_.end() || !lies_in(found->first, plain)) return no_such_file();
  if (found->first != plain) return FileInfo{FileInfo::Type::folder, 0, plain};
  return FileInfo{FileInfo::Type::file, found->second.size(), plain};
}

Result<std::vector<fs::path>> MemoryFiles::list(const fs::path& folder) const {
  const fs::path plain = plain_form(folder);
  const auto depth = std::distance(plain.begin(), plain.end());
  std::vector<fs::path> paths;
  for (auto file = files_.upper_bound(plain); file != files_.end() && lies_in(file->first, plain);
       ++file) {
    fs::path inside = folder / *std::next(file->first.begin(), depth);
    if (paths.empty() || paths.back() != inside) paths.push_back(std::move(inside));
  }
  return paths;
}

Result<std::string> MemoryFiles::read(const fs::path& path) const {
  const auto found = files_.find(plain_form(path));
  if (found != files_.end()) return found->second;
  return Error{ErrorCode::io,
               fmt::format("cannot read '{}': {}", to_utf8(path), no_such_file().message)};
}

const Spellings::Listing& Spellings::listing_of(const fs::path& folder) {
  const auto [known, is_new] = listings_.try_emplace(folder.native());
  if (!is_new) return known->second;
  if (Result<std::vector<fs::path>> inside = files_.list(folder.empty() ? "." : folder)) {
    std::sort(inside->begin(), inside->end());
    for (const fs::path& path : *inside) {
      const std::string name = to_utf8(path.filename());
      known->second.emplace(fold_case(name), name);
    }
  }
  return known->second;
}

std::string Spellings::as_listed(const fs::path& folder, std::string_view path) {
  std::string spelt;
  for (fs::path here = folder; !path.empty();) {
    const bool has_slash = path.find('/') != std::string_view::npos;
    std::string_view step = take_until(path, '/');
    const auto [first, last] = listing_of(here).equal_range(fold_case(step));
    const auto is_exact = [&](const auto& name) { return name.second == step; };
    if (first != last && std::none_of(first, last, is_exact)) step = first->second;
    here /= prefab::detail::from_utf8(step);
    spelt.append(step).append(has_slash ? "/" : "");
  }
  return spelt;
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

Error no_such_file() {
  return {ErrorCode::io, std::make_error_code(std::errc::no_such_file_or_directory).message()};
}

bool is_source_file(const fs::path& path) {
  const std::string name = lower_case(to_utf8(path.filename()));
  // These two prefixes mark macOS's resource forks and Emacs's lock files.
  return (name.ends_with(".yaml") || name.ends_with(".yml")) && !name.starts_with("._") &&
         !name.starts_with(".#");
}

bool is_bundle_file(const fs::path& path) {
  return lower_case(to_utf8(path.extension())) == ".pfb";
}

bool starts_as_bundle(std::string_view bytes) {
  const auto& magic = prefab::detail::bundle_magic;
  return bytes.starts_with(std::string_view(magic.data(), magic.size()));
}

bool is_searched_folder(const fs::path& path) { return !to_utf8(path.filename()).starts_with('.'); }

}  // namespace prefab::toolchain
