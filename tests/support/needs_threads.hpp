#pragma once

#include <gtest/gtest.h>

#include <prefab/core/detail/platform_thread.hpp>

#define NEEDS_THREADS() \
  if (!prefab::detail::has_threads) GTEST_SKIP() << "this target has no threads"
