#include <gmock/gmock.h>

#include <toolchain/language/workspace.hpp>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

using toolchain::NameKind;

/// The text with brackets around each use of one name.
std::string with_uses_marked(std::string text, NameKind kind, std::string_view name) {
  const toolchain::Project project =
      toolchain::load_project({.sources = {{"a.yaml", text}}}, {.record_uses = true});
  EXPECT_TRUE(project.report) << messages_of(project.report);
  for (auto use = project.uses.rbegin(); use != project.uses.rend(); ++use) {
    if (use->kind != kind || use->name != name) continue;
    EXPECT_EQ(text.substr(use->target.offset).find(name), 0U);
    text.insert(use->where.offset + use->size, use->is_verbatim ? ">" : "?>");
    text.insert(use->where.offset, use->is_old ? "<old " : "<");
  }
  return text;
}

TEST(Uses, EachKindOfNameIsFoundWithItsRange) {
  const auto holds = [](NameKind kind, const std::string& marked) {
    std::string plain = marked;
    for (const std::string_view mark : {"<old y>", "<x>", "<?>"}) {
      const std::string bare = mark == "<?>" ? "" : std::string(1, mark[mark.size() - 2]);
      for (std::size_t at = plain.find(mark); at != plain.npos; at = plain.find(mark))
        plain.replace(at, mark.size(), bare);
    }
    EXPECT_EQ(with_uses_marked(plain, kind, "x"), marked);
  };
  holds(NameKind::prefab, R"(
components: {C: {fields: {p: {type: prefab, default: <x>}, s: string}}}
prefabs:
  x: {was: y}
  A: {extends: ['<x>'], components: {C: {p: <?>"\x78", s: x}}, children: {x: {extends: <old y>}}})");
  holds(NameKind::type, R"(
structs: {x: {was: y}}
unions: {U: {cases: {x: <x>}}}
components: {C: {fields: {a: list< <x> >, b: <old y>}}})");
  holds(NameKind::field, R"(
components: {C: {fields: {x: {type: vec2, was: y}}}}
prefabs: {A: {components: {C: &c {<x>: {x: 1}}}}, B: {components: {C: *c}}, D: {components: {C: {<old y>: {}}}}})");
  holds(NameKind::value, R"(
flags: {F: {values: [x], renamed: {y: <x>}}}
unions: {U: {cases: {x: null}, renamed: {y: <x>}}}
components: {C: {fields: {f: {type: F, default: <x>}, u: U}}}
prefabs: {A: {components: {C: {f: {remove: [<old y>]}, u: <old y>}}}})");
  holds(NameKind::parameter, R"(
components: {C: {fields: {x: i32}}}
prefabs:
  A: {params: {x: {type: i32, was: y}}, components: {C: {x: $<x>}}}
  B: {extends: A, with: {<old y>: 1}})");
  holds(NameKind::child, R"(
components: {C: {fields: {e: entity}}}
prefabs:
  A: {components: {C: {e: <x>/z}}, children: {x: {was: y, children: {z: {components: {C: {e: ../../<old y>}}}}}}}
  B: {children: {a: {extends: A}}, components: {C: {e: /a/<x>}}}
  D: {extends: B, override: {a/<old y>/z: {}}}
  E: {extends: A, remove: {children: [<x>]}, components: {C: {e: null}}})");
}

TEST(Uses, ADefinitionMayHaveTakenBackAnOldName) {
  EXPECT_TRUE(reports_as_marked(R"(
components: {C: {was: [C, D], fields: {a: {type: i32, was: [a, b]}}}}
prefabs:
  P: {was: [P, Q], params: {a: {type: i32, was: [a, b]}}, children: {a: {was: [a, b]}}}
  R: {extends: P, with: {a: 1}, override: {a: {components: {C: {a: $a}}}}})"));
}

TEST(Uses, AnOldNameIsTakenLikeAnyOther) {
  EXPECT_TRUE(reports_as_marked(R"(enums:
  A: {values: [a, b], renamed: {a: b}} # error: defined twice
  B: {values: [alpha], renamed: {c: alpah}} # error: no 'alpah', mean 'alpha'
prefabs:
  P: {children: {a: {was: b}, b: {}}} # error: child 'b' is defined twice)"));
}

}  // namespace
}  // namespace prefab::test
