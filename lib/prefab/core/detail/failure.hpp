// What happens when an exception passes: work is undone, and it becomes a `Result`.
#pragma once

#include <exception>
#include <new>
#include <utility>

#include <prefab/core/result.hpp>

namespace prefab::detail {

/// Calls `undo`, which must not throw, if an exception leaves the scope.
template <class Undo>
class OnFailure {
 public:
  explicit OnFailure(Undo undo) : undo_(std::move(undo)) {}
  OnFailure(const OnFailure&) = delete;
  OnFailure& operator=(const OnFailure&) = delete;
  ~OnFailure() {
    if (std::uncaught_exceptions() > exceptions_) undo_();
  }

 private:
  Undo undo_;
  int exceptions_ = std::uncaught_exceptions();
};

/// Runs `work`, which returns a `Result`, and turns running out of memory into its error.
template <class Work>
auto catching_bad_alloc(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

/// Calls the game's code, which returns a `Result`, and turns whatever it throws into an error.
template <class Work>
auto guarded(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const Exception& exception) {
    return exception.error();
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  } catch (const std::exception& exception) {
    return Error{ErrorCode::failed, exception.what()};
  } catch (...) {
    return Error{ErrorCode::failed, "something was thrown that is not a std::exception"};
  }
}

}  // namespace prefab::detail
