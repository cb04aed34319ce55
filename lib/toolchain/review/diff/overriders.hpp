#pragma once

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include <toolchain/review/diff/change.hpp>

namespace prefab::review {

/// One written value. A line that is applied again for another list of bases is the same write.
using WriteKey = std::pair<Location, const TypeModel*>;
inline WriteKey write_key(const Value& value) { return {value.where, value.type}; }

/// For each changed write of the new side, the prefabs that inherit it, write over it and so are
/// not reached by it, sorted by name. Of several changed writes under one value, only the nearest
/// counts.
std::map<WriteKey, std::vector<std::string_view>> find_overriders(const Diff& diff);

/// The write that a change stands for, or null if it came about in another way.
const Value* changed_write(const Change& change);

}  // namespace prefab::review
