// A program that was written against release 1.0 may count on query.hpp or lookup.hpp for these.
#pragma once

#include <prefab/event/lifecycle.hpp>
#include <prefab/event/subscription.hpp>
#include <prefab/schema/registry.hpp>
#include <prefab/schema/values.hpp>
