#include <prefab/schema/detail/converter.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include <prefab/schema/detail/built_ins.hpp>
#include <prefab/schema/detail/layout.hpp>
#include <prefab/schema/detail/literals.hpp>
#include <prefab/schema/detail/pool.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

/// Shared lists can nest as deep as a file likes. The language stops at 200.
constexpr std::uint32_t deepest_shared_list = 256;

/// Why a value cannot be converted. It gains its steps as it leaves each level.
struct Misfit {
  std::string steps;
  std::string reason;
};

template <class Name, class Write>
void below(const Name& step, const Write& write) {
  try {
    write();
  } catch (Misfit& misfit) {
    misfit.steps.insert(0, step());
    throw;
  }
}

bool is_any_list(Kind kind) { return kind == Kind::list || kind == Kind::inline_list; }

/// By old index, the index of the same name or else of the one that had it last.
std::vector<std::optional<std::size_t>> pair_names(std::span<const std::string_view> old_names,
                                                   std::span<const std::string_view> new_names,
                                                   std::span<const OldName> renames) {
  std::unordered_map<std::string_view, std::size_t> old_index;
  std::unordered_map<std::string_view, std::size_t> unpaired;
  for (std::size_t index = 0; index < old_names.size(); ++index)
    old_index.emplace(old_names[index], index);
  for (std::size_t index = 0; index < new_names.size(); ++index)
    unpaired.emplace(new_names[index], index);
  std::vector<std::optional<std::size_t>> partners(old_names.size());
  const auto pair = [&](std::string_view old_name, std::string_view new_name) {
    const auto was = old_index.find(old_name);
    const auto is = unpaired.find(new_name);
    if (was == old_index.end() || is == unpaired.end() || partners[was->second]) return;
    partners[was->second] = is->second;
    unpaired.erase(is);
  };
  for (const std::string_view name : new_names) pair(name, name);
  for (auto rename = renames.rbegin(); rename != renames.rend(); ++rename)
    pair(rename->name, rename->member);
  return partners;
}

std::vector<std::string_view> member_names(const Type& type) {
  std::vector<std::string_view> names;
  names.reserve(type.fields.size() + type.enumerators.size());
  for (const Field& field : type.fields) names.emplace_back(field.name);
  for (const Enumerator& one : type.enumerators) names.emplace_back(one.name);
  return names;
}

void write_number(const Number& number, const Type& to, std::byte* out) {
  const bool is_exact = with_number_type(to.kind, [&](auto zero) {
    using Target = decltype(zero);
    const double* real = std::get_if<double>(&number.value);
    const bool is_special =
        std::is_floating_point_v<Target> && real != nullptr && !std::isfinite(*real);
    if (!is_special && !(number >= std::numeric_limits<Target>::lowest() &&
                         number <= std::numeric_limits<Target>::max()))
      return false;
    const auto converted =
        std::visit([](auto value) { return static_cast<Target>(value); }, number.value);
    store(out, converted);
    return is_special || Number(converted) == number;
  });
  if (!is_exact)
    throw Misfit{
        {}, fmt::format("is {}, which {} cannot hold exactly", number_to_string(number), to.name)};
}

void write_default(const Type& type, std::byte* out) {
  std::fill_n(out, type.size, std::byte{0});
  write_implied(type, out, true);
}

double number_of(const Type& enumeration, const Enumerator& one) {
  return is_signed(enumeration.item->kind)
             ? static_cast<double>(static_cast<std::int64_t>(one.value))
             : static_cast<double>(one.value);
}

/// The default that a part has when `Converter::write` comes to it by way of the whole.
std::vector<std::byte> default_within(const Type& whole, Converter::Part part) {
  std::vector<std::byte> bytes(whole.size);
  write_default(whole, bytes.data());
  std::vector<Step> trail;
  find_part(whole, nullptr, part.offset, *part.type, &trail);
  const Type* type = &whole;
  std::byte* at = bytes.data();
  for (const Step& step : trail) {
    const bool is_item = step.field == nullptr;
    const bool starts_afresh =
        is_item || (type->kind == Kind::variant && active_case(*type, at) != step.field);
    at += is_item ? items_offset(*type) + step.index * type->item->size : step.field->offset;
    type = is_item ? type->item : step.field->type;
    if (starts_afresh) write_default(*type, at);
  }
  return {at, at + part.type->size};
}

[[noreturn]] void refuse_part(std::string_view part, std::string_view reason) {
  throw_error(
      {ErrorCode::stale_bundle, fmt::format("{} is written by itself, but {}", part, reason)});
}

}  // namespace

Converter::Converter(const Registry& from, const Registry& to, std::span<const MigrationHook> hooks,
                     std::uint64_t max_bytes)
    : to_(to), max_bytes_(max_bytes) {
  std::vector<std::string_view> old_names;
  std::vector<std::string_view> new_names;
  std::vector<OldName> renames;
  for (const Type* type : from.types()) old_names.emplace_back(type->name);
  for (const Type* type : to.types()) {
    new_names.emplace_back(type->name);
    for (const OldName& old : type->detail.old_names) {
      if (old.member.empty()) renames.push_back({old.name, type->name});
    }
  }
  const auto partners = pair_names(old_names, new_names, renames);
  for (std::size_t index = 0; index < partners.size(); ++index)
    counterparts_.emplace(from.types()[index],
                          partners[index] ? to.types()[*partners[index]] : nullptr);
  for (const MigrationHook& hook : hooks) {
    const Type* type = find_by_key(to, hook.detail.key);
    if (type == nullptr) throw_error(unknown_type_error(to, hook.detail.cpp_name));
    if (type->kind == Kind::structure && hooks_.emplace(type, &hook).second) continue;
    throw_error({ErrorCode::invalid_argument,
                 type->name + (type->kind == Kind::structure
                                   ? " has two hooks"
                                   : " can have no hook; give it to what holds it")});
  }
}

const Type* Converter::counterpart(const Type& old) const {
  if (const auto named = counterparts_.find(&old); named != counterparts_.end())
    return named->second;
  std::string name = old.name;
  if (old.item != nullptr) {
    const Type* item = counterpart(*old.item);
    if (item == nullptr) return nullptr;
    name.replace(name.find('<') + 1, old.item->name.size(), item->name);
  }
  const Result<const Type*> found = to_.find(name);
  return found ? *found : nullptr;
}

const Type* Converter::successor(const Type& old) {
  const Type* type = counterpart(old);
  const char* role = old.role == Role::event ? "event" : "component";
  if (type == nullptr) note(fmt::format("dropped the {} {}", role, old.name), true);
  if (type == nullptr || (type->role == old.role && type->kind == old.kind)) return type;
  throw_error({ErrorCode::stale_bundle,
               fmt::format("the {} {} is now another kind of type", role, old.name)});
}

std::vector<MigrationNote> Converter::notes() const {
  std::set<std::pair<bool, std::string>> all = notes_;
  for (const auto& [old, plan] : plans_) {
    if (!plan.is_noted || old->kind != Kind::structure) continue;
    for (std::size_t index = 0; index < old->fields.size(); ++index) {
      const std::string name = old->name + '.' + old->fields[index].name;
      if (plan.taken[index]) all.emplace(true, "a hook converted " + name);
      if (!plan.taken[index] && !plan.partners[index])
        all.emplace(false, "dropped the field " + name);
    }
  }
  std::vector<MigrationNote> notes;
  notes.reserve(all.size());
  for (const auto& [is_kept, text] : all) notes.push_back({!is_kept, text});
  return notes;
}

Converter::Plan& Converter::plan_for(const Type& from, const Type& to) {
  const auto [known, is_new] = plans_.try_emplace(&from);
  Plan& plan = known->second;
  if (!is_new) return plan;
  plan.partners = pair_names(member_names(from), member_names(to), to.detail.old_names);
  plan.taken.resize(plan.partners.size());
  if (const auto hook = hooks_.find(&to); hook != hooks_.end()) plan.hook = hook->second;
  return plan;
}

Converter::Plan& Converter::noted_plan_for(const Type& from, const Type& to) {
  Plan& plan = plan_for(from, to);
  if (std::exchange(plan.is_noted, true)) return plan;
  const std::vector<std::string_view> old_names = member_names(from);
  const std::vector<std::string_view> new_names = member_names(to);
  if (from.name != to.name) note(fmt::format("renamed {} to {}", from.name, to.name));
  std::vector<bool> is_old(new_names.size());
  for (std::size_t index = 0; index < old_names.size(); ++index) {
    if (!plan.partners[index]) continue;
    const std::size_t partner = *plan.partners[index];
    is_old[partner] = true;
    if (old_names[index] != new_names[partner])
      note(fmt::format("renamed {}.{} to {}", to.name, old_names[index], new_names[partner]));
    if (to.kind != Kind::structure) continue;
    const Type& was = *from.fields[index].type;
    const Type& is = *to.fields[partner].type;
    if (counterpart(was) != &is)
      note(fmt::format("converted {}.{} from {} to {}", to.name, new_names[partner], was.name,
                       is.name));
  }
  for (std::size_t index = 0; to.kind == Kind::structure && index < new_names.size(); ++index) {
    if (!is_old[index]) note(fmt::format("added the field {}.{}", to.name, new_names[index]));
  }
  return plan;
}

const std::map<double, double>& Converter::old_numbers(const Type& from, const Type& to) {
  Plan& plan = noted_plan_for(from, to);
  std::map<double, double>& numbers = plan.old_numbers;
  if (!numbers.empty()) return numbers;
  std::set<double> taken;
  for (std::size_t index = 0; index < plan.partners.size(); ++index) {
    const double old = number_of(from, from.enumerators[index]);
    taken.insert(old);
    if (const std::optional<std::size_t> partner = plan.partners[index])
      numbers.emplace(number_of(to, to.enumerators[*partner]), old);
  }
  for (const Enumerator& one : to.enumerators) {
    const double own = number_of(to, one);
    if (numbers.contains(own)) continue;
    numbers[own] = *taken.insert(taken.contains(own) ? *taken.rbegin() + 1 : own).first;
  }
  return numbers;
}

bool Converter::is_convertible(const Type& from, const Type& to) const {
  if (is_number(from.kind) && is_number(to.kind)) return true;
  if (from.kind != to.kind && !(is_any_list(from.kind) && is_any_list(to.kind))) return false;
  if (from.kind < Kind::enumeration) return true;
  return from.kind >= Kind::array && from.kind <= Kind::map ? is_convertible(*from.item, *to.item)
                                                            : counterpart(from) == &to;
}

void Converter::spend(std::uint64_t bytes) {
  spent_ += bytes;
  if (spent_ > max_bytes_)
    throw_error({ErrorCode::limit,
                 fmt::format("once converted it is past the limit of {} bytes", max_bytes_)});
}

const std::byte* Converter::convert(const Type& from, const std::byte* value, const Type& to) {
  spend(to.size);
  result_.resize(std::max<std::size_t>(to.size, 1));
  write_default(to, result_.data());
  return write_result(from, value, to);
}

const std::byte* Converter::convert_part(const Type& from, const std::byte* value,
                                         const Type& whole, Part part) {
  const Kind kind = part.type->kind;
  if (kind != Kind::structure && kind != Kind::array && kind != Kind::variant)
    return convert(from, value, *part.type);
  spend(part.type->size);
  result_ = default_within(whole, part);
  return write_result(from, value, *part.type);
}

const std::byte* Converter::write_result(const Type& from, const std::byte* value, const Type& to) {
  depth_ = 0;
  try {
    write(from, value, to, result_.data());
    check(to, {result_.data(), 1, to.size});
  } catch (const Misfit& misfit) {
    throw_error(
        {ErrorCode::stale_bundle, fmt::format("{}{} {}", to.name, misfit.steps, misfit.reason)});
  }
  return result_.data();
}

void Converter::check(const Type& type, const Items& values) {
  const Problem problem = check_values(type, values, &checked_);
  if (!problem) return;
  const std::size_t blank = problem->find(' ');
  throw Misfit{problem->substr(0, blank), problem->substr(blank + 1)};
}

/// `out` holds a default.
void Converter::write(const Type& from, const std::byte* value, const Type& to, std::byte* out) {
  if (!is_convertible(from, to))
    throw Misfit{{}, fmt::format("was {}, and is now {}", from.name, to.name)};
  if (is_number(to.kind)) return write_number(read_number(from, value), to, out);
  switch (to.kind) {
    case Kind::string:
    case Kind::asset: return store(out, to_.text(load<Text>(value).view()));
    case Kind::prefab: return store(out, to_.prefab(load<PrefabRef>(value).name()));
    case Kind::enumeration:
    case Kind::flags: return write_enumerators(from, value, to, out);
    case Kind::structure: return write_fields(from, value, to, out);
    case Kind::variant: return write_case(from, value, to, out);
    case Kind::array:
    case Kind::inline_list: return write_items(from, value, to, out);
    case Kind::list:
    case Kind::map: return store(out, List<std::byte>(share(from, value, to)));
    default: std::copy_n(value, to.size, out);
  }
}

void Converter::write_fields(const Type& from, const std::byte* value, const Type& to,
                             std::byte* out) {
  Plan& plan = noted_plan_for(from, to);
  std::vector<std::pair<std::size_t, Misfit>> misfits;
  for (std::size_t index = 0; index < from.fields.size(); ++index) {
    if (!plan.partners[index]) continue;
    const Field& was = from.fields[index];
    const Field& is = to.fields[*plan.partners[index]];
    const std::uint32_t depth = depth_;
    try {
      write(*was.type, value + was.offset, *is.type, out + is.offset);
    } catch (Misfit& misfit) {
      misfit.steps.insert(0, '.' + is.name);
      if (plan.hook == nullptr) throw;
      misfits.emplace_back(index, std::move(misfit));
      depth_ = depth;
      write_default(*is.type, out + is.offset);
      if (!to.detail.default_value.empty())
        std::copy_n(&to.detail.default_value[is.offset], is.type->size, out + is.offset);
    }
  }
  if (plan.hook == nullptr) return;
  std::vector<bool> taken(from.fields.size());
  plan.hook->detail.call(OldValue(from, value, &taken), out);
  for (auto& [index, misfit] : misfits) {
    if (!taken[index]) throw std::move(misfit);
  }
  for (std::size_t index = 0; index < taken.size(); ++index) {
    if (!taken[index] || plan.taken[index]) continue;
    plan.taken[index] = true;
    in_cases_.clear();  // Some may lead through this field, which must now be refused.
  }
  // The hook has stored a C++ object, whose padding is anybody's and whose text may be a literal.
  const std::vector<std::byte> stored(out, out + to.size);
  copy_canonical(to, stored.data(), out);
  intern_literals(to_, to, out);
}

void Converter::write_case(const Type& from, const std::byte* value, const Type& to,
                           std::byte* out) {
  const Field* was = active_case(from, value);
  if (was == nullptr) return void(std::fill_n(out, to.size, std::byte{0}));
  const std::optional<std::size_t> partner =
      noted_plan_for(from, to).partners[was - from.fields.data()];
  if (!partner)
    throw Misfit{{}, fmt::format("is '{}', a case that {} no longer has", was->name, to.name)};
  const Field& is = to.fields[*partner];
  if ((was->type == nullptr) != (is.type == nullptr))
    throw Misfit{'.' + is.name, "has another struct than it had"};
  // A default that has the same case is what the language would have merged over.
  if (active_case(to, out) != &is) {
    std::fill_n(out, to.size, std::byte{0});
    store(out, static_cast<std::uint32_t>(*partner + 1));
    if (is.type != nullptr) write_default(*is.type, out + is.offset);
  }
  if (is.type != nullptr)
    below([&] { return '.' + is.name; },
          [&] { write(*was->type, value + was->offset, *is.type, out + is.offset); });
}

void Converter::write_enumerators(const Type& from, const std::byte* value, const Type& to,
                                  std::byte* out) {
  const Plan& plan = noted_plan_for(from, to);
  const std::uint64_t stored = read_integer(from, value);
  const auto convert_one = [&](const Enumerator& was) {
    const std::optional<std::size_t> partner = plan.partners[&was - from.enumerators.data()];
    if (!partner)
      throw Misfit{{}, fmt::format("has '{}', a value that {} no longer has", was.name, to.name)};
    return to.enumerators[*partner].value;
  };
  std::uint64_t bits = 0;
  if (to.kind == Kind::enumeration) bits = convert_one(*find_enumerator(from, stored));
  for (std::size_t index = 0; to.kind == Kind::flags && index < from.enumerators.size(); ++index) {
    if ((from.enumerators[index].value & stored) != 0) bits |= convert_one(from.enumerators[index]);
  }
  std::memcpy(out, &bits, to.size);
}

/// An array's further items keep their defaults.
void Converter::write_items(const Type& from, const std::byte* value, const Type& to,
                            std::byte* out) {
  const Items items = items_of(from, value);
  if (items.count > to.count)
    throw Misfit{{}, fmt::format("has {} items, but now has room for {}", items.count, to.count)};
  if (to.kind == Kind::inline_list) {
    std::fill_n(out, to.size, std::byte{0});
    store(out, static_cast<std::uint32_t>(items.count));
  }
  for (std::size_t index = 0; index < items.count; ++index) {
    std::byte* item = out + items_offset(to) + index * to.item->size;
    write_default(*to.item, item);
    below([&] { return fmt::format("[{}]", index); },
          [&] { write(*from.item, items[index], *to.item, item); });
  }
}

/// Any number of values may share one list, so each is converted once.
const Blob* Converter::share(const Type& from, const std::byte* value, const Type& to) {
  const Items items = items_of(from, value);
  if (items.count == 0) return nullptr;
  const std::tuple key(items.first, &from, &to);
  if (const auto known = shared_.find(key); known != shared_.end()) return known->second;
  if (++depth_ > deepest_shared_list)
    throw_error({ErrorCode::limit,
                 fmt::format("its lists nest past the limit of {} levels", deepest_shared_list)});
  const std::size_t stride = item_stride(to);
  const std::size_t start = to.kind == Kind::map ? map_value_offset : 0;
  spend(std::uint64_t{stride} * items.count);
  std::vector<std::byte> bytes(stride * items.count);
  for (std::size_t index = 0; index < items.count; ++index) {
    std::byte* entry = &bytes[index * stride];
    if (to.kind == Kind::map) store(entry, to_.text(load<Text>(items[index]).view()));
    write_default(*to.item, entry + start);
    below(
        [&] {
          return '[' +
                 (to.kind == Kind::map ? quote(load<Text>(entry).view()) : std::to_string(index)) +
                 ']';
        },
        [&] {
          write(*from.item, items[index] + start, *to.item, entry + start);
          check(*to.item, {entry + start, 1, stride});
        });
  }
  --depth_;
  const Blob* blob = pool_of(to_).intern(bytes, items.count);
  // An inline list's address is its holder's, and says nothing of its items.
  if (from.kind != Kind::inline_list) shared_.emplace(key, blob);
  return blob;
}

std::optional<Converter::Part> Converter::locate(const Type& from, const std::byte* value,
                                                 Part part, const Type& to) {
  return follow(from, value, part, to, false);
}

std::optional<Converter::Part> Converter::follow(const Type& from, const std::byte* value,
                                                 Part part, const Type& to, bool is_guess) {
  std::vector<Step> trail;
  const auto refuse = [&](std::string_view reason) {
    refuse_part(from.name + trail_to_string(trail), reason);
  };
  if (!find_part(from, value, part.offset, *part.type, &trail)) refuse("is not there");
  const Type* was = &from;  // From here on, `part` counts from the start of this.
  Part found{0, &to};
  for (const Step& step : trail) {
    const Type& is = *found.type;
    if (!is_convertible(*was, is)) refuse("what holds it has another type");
    if (value == nullptr && is.kind == Kind::variant) {
      std::optional<Part> inner = locate_in_cases(*was, part, is);
      if (inner) inner->offset += found.offset;
      return inner;
    }
    if (step.field == nullptr) {
      if (is.kind == Kind::list || step.index >= is.count)
        refuse("there is no place for that item");
      found = {found.offset + items_offset(is) + step.index * is.item->size, is.item};
      part.offset -= items_offset(*was) + step.index * was->item->size;
      was = was->item;
      continue;
    }
    std::optional<std::size_t> index = static_cast<std::size_t>(step.field - was->fields.data());
    if (!is_vector(is.kind)) {
      const Plan& plan = is_guess ? plan_for(*was, is) : noted_plan_for(*was, is);
      if (plan.taken[*index]) refuse("a hook converts it, which would not see that value");
      index = plan.partners[*index];
    }
    if (!index && is.kind == Kind::structure) return std::nullopt;
    if (!index || is.fields[*index].type == nullptr) refuse("its case is gone");
    found = {found.offset + is.fields[*index].offset, is.fields[*index].type};
    part.offset -= step.field->offset;
    was = step.field->type;
  }
  return found;
}

std::optional<Converter::Part> Converter::locate_in_cases(const Type& from, Part part,
                                                          const Type& to) {
  const std::tuple key(&from, part.offset, part.type);
  if (const auto known = in_cases_.find(key); known != in_cases_.end()) return known->second;
  const Plan& plan = plan_for(from, to);
  const Field* first = nullptr;
  std::optional<Part> agreed;
  for (std::size_t index = 0; index < from.fields.size(); ++index) {
    const Field& was = from.fields[index];
    const Field* is = plan.partners[index] ? &to.fields[*plan.partners[index]] : nullptr;
    // If a case that is gone was meant, the value that chose it is refused.
    if (was.type == nullptr || is == nullptr || is->type == nullptr ||
        !find_part(*was.type, nullptr, part.offset - was.offset, *part.type))
      continue;
    std::optional<Part> found =
        follow(*was.type, nullptr, {part.offset - was.offset, part.type}, *is->type, true);
    if (found) found->offset += is->offset;
    if (first == nullptr) {
      first = &was;
      agreed = found;
    } else if (found != agreed) {
      refuse_part("a part of " + from.name,
                  fmt::format("may be meant for the case '{}' or '{}', which now differ there",
                              first->name, was.name));
    }
  }
  if (first == nullptr) refuse_part("a part of " + from.name, "its case is gone");
  return in_cases_[key] = agreed;
}

}  // namespace prefab::detail
