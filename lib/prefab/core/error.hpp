#pragma once

#include <exception>
#include <iosfwd>
#include <string>
#include <utility>

namespace prefab {

/// A later release may add codes.
enum class ErrorCode {
  not_found,         ///< No such prefab, parameter, entity path, component or index.
  already_exists,    ///< The name is taken.
  invalid_argument,  ///< A value of the wrong type, or outside its range.
  invalid_schema,    ///< Type descriptions that contradict each other or a bound C++ type.
  invalid_command,   ///< A buffer that breaks a rule, or cannot be used in this way.
  invalid_source,    ///< YAML that does not compile.
  dead_entity,
  cycle,
  limit,  ///< A stated limit was passed.
  out_of_memory,
  io,  ///< A file could not be read or written.
  damaged_bundle,
  stale_bundle,  ///< Baked against other types than the game's.
  newer_format,
  failed,       ///< The game's own code reported a failure or threw.
  stale_layer,  ///< A layer does not fit the bundles below it.
};

struct Error {
  ErrorCode code;
  /// One sentence for a person, naming the cause and the place. Its wording may change.
  std::string message;
};

/// Prints the message.
std::ostream& operator<<(std::ostream& out, const Error& error);

/// Thrown where an error was not looked at: `Result::value`, and accessors such as `World::get`.
class Exception : public std::exception {
 public:
  explicit Exception(Error error) : error_(std::move(error)) {}
  const Error& error() const noexcept { return error_; }
  const char* what() const noexcept override { return error_.message.c_str(); }

 private:
  Error error_;
};

namespace detail {
[[noreturn]] void throw_error(const Error& error);

/// Ends the program over a caller's bug, printing `sentence`.
[[noreturn]] void panic(const char* sentence);

inline void expect(bool condition, const char* sentence) {
  if (!condition) [[unlikely]] {
    panic(sentence);
  }
}

/// The message fits a string's own buffer, so making this error allocates nothing. With 32 bits,
/// libc++ has room for ten letters there.
inline Error out_of_memory() {
  return {ErrorCode::out_of_memory, sizeof(void*) < 8 ? "no memory" : "out of memory"};
}
}  // namespace detail

}  // namespace prefab
