#include <prefab/core/detail/type_key.hpp>

#if !defined(_MSC_VER)
#include <cxxabi.h>
#endif

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <string>

namespace prefab::detail {
namespace {

bool mentions(std::string_view name, std::initializer_list<std::string_view> marks) {
  return std::any_of(marks.begin(), marks.end(), [&](std::string_view mark) {
    return name.find(mark) != std::string_view::npos;
  });
}

TypeKey key_with_address(std::string_view name, std::size_t size, const void* address) {
  return make_key(name, size ^ (std::uint64_t{reinterpret_cast<std::uintptr_t>(address)} << 16U));
}

#if !defined(_MSC_VER)
/// `game::Health` for `N4game6HealthE`. Empty unless it is such a list of identifiers.
std::string plain_name(std::string_view mangled) {
  if (mangled.starts_with('N')) mangled = mangled.substr(1, mangled.size() - 2);
  std::string name;
  while (!mangled.empty()) {
    std::size_t length = 0;
    const auto read = std::from_chars(mangled.data(), mangled.data() + mangled.size(), length);
    mangled.remove_prefix(read.ptr - mangled.data());
    if (length == 0 || length > mangled.size()) return {};
    name.append(name.empty() ? "" : "::").append(mangled.substr(0, length));
    mangled.remove_prefix(length);
  }
  return name;
}

/// Whether it names a lambda, or something within a `static` function or variable: `ZL4mainv` or
/// `ZN4gameL4mainEv`. An identifier that merely looks so makes its type one to each module.
bool has_static_part(std::string_view mangled) {
  const std::size_t nested = mangled.find("ZN");
  for (std::size_t at = 1; at + 1 < mangled.size(); ++at) {
    const bool is_marked = mangled[at] == 'L' && mangled[at + 1] >= '1' && mangled[at + 1] <= '9';
    if (is_marked && (mangled[at - 1] == 'Z' || at > nested)) return true;
  }
  const std::size_t closure = mangled.find("Ul");
  return closure != std::string_view::npos && mentions(mangled.substr(closure), {"E_", "E0_"});
}

/// `mangled` is `FvP`, the type's own name, and `E`.
TypeKey key_from_mangled(std::string_view mangled, const std::type_info& own, std::size_t size) {
  mangled = mangled.substr(3, mangled.size() - 4);
  const std::string plain = plain_name(mangled);
  // An anonymous namespace, and what clang and g++ call a type that has no name.
  if (mentions(mangled, {"_GLOBAL__N", "$_", "._"}) || (plain.empty() && has_static_part(mangled)))
    return key_with_address(mangled, size, &own);
  return make_key(plain.empty() ? mangled : plain, size);
}
#endif

}  // namespace

#if defined(_MSC_VER)
// There an anonymous namespace is mangled with a hash of its file.
TypeKey key_from_type_info(const std::type_info& function, std::size_t size) {
  return make_key(function.raw_name(), size);
}
#else
TypeKey key_from_type_info(const std::type_info& function, std::size_t size) {
  return key_from_mangled(function.name(), function, size);
}

// Whatever is thrown has type information, even with `-fno-rtti`.
TypeKey key_from_exception(void (*throw_function_pointer)(), std::size_t size) {
  const std::type_info* pointer = nullptr;
  try {
    throw_function_pointer();
  } catch (...) {
    pointer = abi::__cxa_current_exception_type();
  }
  return pointer == nullptr ? 0 : key_from_mangled(pointer->name() + 1, *pointer, size);
}
#endif

TypeKey key_from_spelling(std::string_view name, const void* own_address, std::size_t size) {
  const bool is_local = mentions(name, {"{anonymous}", "(", "<lambda", "<unnamed"});
  return is_local ? key_with_address(name, size, own_address) : make_key(name, size);
}

}  // namespace prefab::detail
