// Compares YAML from memory, with the conformance cases' schema as context.
#pragma once

#include <gmock/gmock.h>

#include <toolchain/review/diff/diff.hpp>
#include <toolchain/review/diff/output.hpp>

#include "support/compiling.hpp"

namespace prefab::test {

inline compiler::Source source_side(std::string yaml) { return {"a.yaml", std::move(yaml)}; }

inline compiler::Source bundle_side(const std::string& yaml, bool flatten = true) {
  const compiler::Compilation compiled = compile_text(yaml, {.bake = {.flatten = flatten}});
  EXPECT_TRUE(compiled) << messages_of(compiled);
  return {"baked", {detail::objects_at<char>(compiled.bundle.data()), compiled.bundle.size()}};
}

inline review::Sides sides_of(compiler::Source before, compiler::Source after,
                              const std::string& context = "") {
  review::Sides sides =
      review::load_sides({{.sources = {std::move(before)}}}, {{.sources = {std::move(after)}}},
                         {.read = {.threads = 1}, .context = with_schema(context)});
  for (const auto* side : {&sides.before, &sides.after}) {
    if (side->project.report) continue;
    throw Exception({ErrorCode::invalid_source, messages_of(side->project.report)});
  }
  return sides;
}

inline Json json_of(const review::Sides& sides) {
  std::string text;
  const review::Diff diff = compare_sides(sides, review::Notation::json);
  review::write_diff_json({&diff, 1}, [&](std::string_view piece) { text += piece; });
  return Json::parse(text);
}

inline Json changes_of(const review::Sides& sides) { return json_of(sides).at("changes"); }

inline Json changes_between(const std::string& before, const std::string& after,
                            const std::string& context = "") {
  return changes_of(sides_of(source_side(before), source_side(after), context));
}

inline std::string text_between(const std::string& before, const std::string& after,
                                const review::DiffStyle& style = {}) {
  const review::Sides sides = sides_of(source_side(before), source_side(after));
  return diff_text(make_digest(compare_sides(sides, review::Notation::yaml), style.all), style);
}

/// Holds if there is one change for each that is wanted, in any order, with at least its keys.
/// "line" stands for the line of the cause.
inline testing::AssertionResult are_changes(const Json& changes, const Json& wanted) {
  const auto is_found = [&](const Json& want) {
    return std::any_of(changes.begin(), changes.end(), [&](Json change) {
      if (change.contains("cause")) change["line"] = change["cause"]["line"];
      Json merged = change;
      merged.update(want);
      return merged == change;
    });
  };
  if (changes.size() == wanted.size() && std::all_of(wanted.begin(), wanted.end(), is_found)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "got " << changes << "\nnot " << wanted;
}

/// Takes out what only sources can tell.
inline void forget_sources(Json& changes) {
  for (Json& change : changes) {
    for (const char* key : {"cause", "edit", "extends"}) change.erase(key);
    if (change.contains("changes")) forget_sources(change["changes"]);
  }
}

/// The same between sources, and with a bundle, flat or not, in place of either side or both.
inline testing::AssertionResult differ_in_every_form(const std::string& before,
                                                     const std::string& after,
                                                     const std::string& wanted) {
  Json changes = changes_between(before, after);
  testing::AssertionResult result = are_changes(changes, Json::parse(wanted));
  forget_sources(changes);
  for (const auto& [old_side, new_side] :
       {std::pair(bundle_side(before), bundle_side(after, false)),
        std::pair(bundle_side(before, false), source_side(after)),
        std::pair(source_side(before), bundle_side(after))}) {
    const Json baked = changes_of(sides_of(old_side, new_side));
    if (result && baked != changes) return testing::AssertionFailure() << "baked: " << baked;
  }
  return result;
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace prefab::test
