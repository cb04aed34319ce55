#include <prefab/reload/detail/newest_versions.hpp>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/command/detail/name_index.hpp>
#include <prefab/schema/detail/prefab_slot.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

Result<std::shared_ptr<const Version>> read_version(Prefab prefab) {
  const Result<Buffer> buffer = prefab.buffer();
  if (!buffer) return buffer.error();
  const Result<Buffer> flat = buffer->flatten();
  if (!flat) return about_prefab(prefab.name(), flat.error());
  if (const Result<> fit = check_paths_fit(*data_of(*flat).flat); !fit) {
    return about_prefab(prefab.name(), fit.error());
  }
  return std::make_shared<const Version>(*flat);
}

/// Read this ahead of the version: if another thread loads in between, the next call looks again.
std::uint64_t version_number(Prefab prefab) {
  return slot_of(prefab)->version.load(std::memory_order_acquire);
}

void refresh_entry(NewestVersions::Entry& entry) {
  const std::uint64_t number = version_number(entry.prefab);
  if (number != entry.number) entry = {entry.prefab, number, read_version(entry.prefab), true};
}

}  // namespace

Result<std::shared_ptr<const Version>> NewestVersions::load(Prefab prefab) {
  if (!prefab) return prefab.buffer().error();
  const std::uint32_t id = slot_of(prefab)->id;
  auto found = entries_.find(id);
  if (found == entries_.end() || found->second.prefab != prefab) {
    if (registry_.prefab(prefab.name()) != prefab) {
      return Error{ErrorCode::invalid_argument,
                   "the prefab " + quote(prefab.name()) + " is of another library"};
    }
    const std::uint64_t number = version_number(prefab);
    found = entries_.emplace(id, Entry{prefab, number, read_version(prefab)}).first;
  }
  refresh_entry(found->second);
  return found->second.version;
}

const NewestVersions::Entry& NewestVersions::at(Prefab prefab) const {
  return entries_.at(slot_of(prefab)->id);
}

bool NewestVersions::refresh() {
  bool is_news = false;
  for (auto& [id, entry] : entries_) {
    refresh_entry(entry);
    is_news = is_news || entry.is_news;
  }
  return is_news;
}

void NewestVersions::settle() {
  for (auto& [id, entry] : entries_) entry.is_news = false;
}

}  // namespace prefab::detail
