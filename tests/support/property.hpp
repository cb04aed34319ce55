// Property tests: a function makes its own random case with `pick`, and checks it with MUST_HOLD.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>

/// Ends the case unless the condition is true.
#define MUST_HOLD(...) \
  prefab::test::must_hold(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

namespace prefab::test {

struct PropertyCase {
  std::mt19937 random;
  std::string notes;  ///< Shown if the case fails.
};

inline PropertyCase& current_case() {
  static PropertyCase current;
  return current;
}

/// A number from 0 to `count` - 1. The standard's distributions would differ between platforms.
inline int pick(int count) {
  return static_cast<int>(current_case().random() % static_cast<std::uint32_t>(count));
}

inline void must_hold(bool holds, const char* condition, int line) {
  if (!holds) throw std::logic_error("line " + std::to_string(line) + ": not " + condition);
}

/// Tries a property on the same `cases` in every run.
template <class Property>
testing::AssertionResult holds_for(int cases, const Property& property) {
  for (int number = 0; number < cases; ++number) {
    current_case() = {std::mt19937(20261225 + number), ""};
    try {
      property();
    } catch (const std::exception& failure) {
      return testing::AssertionFailure() << "case " << number << ": " << failure.what() << '\n'
                                         << current_case().notes;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace prefab::test
