// Patches, kept sources, and what a layer holds. tests/manual/layers_test.cpp has the library's
// side.
#include <gmock/gmock.h>

#include <prefab/bundle/detail/envelope.hpp>
#include <prefab/bundle/detail/kept_sources.hpp>
#include <prefab/bundle/detail/metadata.hpp>

#include "support/compiling.hpp"
#include "support/fails_with.hpp"
#include "support/property.hpp"
#include "support/scratch_folder.hpp"

namespace prefab::test {
namespace {

using compiler::Compilation;
using compiler::Input;
using testing::HasSubstr;

Input as_input(std::span<const std::byte> bundle) {
  return {.sources = {{"base.pfb", {detail::objects_at<char>(bundle.data()), bundle.size()}}}};
}

/// The first base gets the schema.
Compilation compile_over(const std::vector<std::string>& bases, const std::string& yaml,
                         compiler::CompileOptions options = {}) {
  for (const std::string& base : bases) {
    Input input = options.read.bases.empty() ? with_schema("") : Input{};
    input.sources.push_back({"base" + std::to_string(options.read.bases.size()), base});
    options.read.bases.push_back(input);
  }
  return compiler::compile({.sources = {{"case.yaml", yaml}}}, options);
}

/// What all the prefabs spawn, with each layer loaded over those before it.
std::string dump_stack(const std::vector<Compilation>& layers) {
  const ScratchFolder folder;
  std::vector<Input> files;
  for (const Compilation& layer : layers) {
    if (!layer) return messages_of(layer);
    files.push_back({{folder.path() / std::to_string(files.size())}});
    detail::write_file(files.back().paths[0], layer.bundle).value();
  }
  const auto opened = review::StandaloneBundle::open(files.back().paths[0], {},
                                                     std::span(files).first(files.size() - 1));
  std::string text;
  dump(opened.value(), {.format = review::DumpFormat::json},
       [&](std::string_view piece) { text += piece; });
  return text;
}

std::string dump_layers(const std::vector<std::string>& texts, bool flatten = true) {
  const compiler::CompileOptions options{.bake = {.flatten = flatten}, .keep_sources = true};
  std::vector<Compilation> layers{compile_text(texts.front(), options)};
  for (auto next = texts.begin() + 1; next != texts.end(); ++next)
    layers.push_back(compile_over({texts.begin(), next}, *next, options));
  return dump_stack(layers);
}

testing::AssertionResult reports_over(const std::vector<std::string>& bases,
                                      const std::string& marked) {
  const MarkedText input(marked);
  return input.agrees_with(compile_over(bases, input.text));
}

/// Each prefab's lines are dealt out to a base and two layers, and also written all in one place.
void patching_is_editing() {
  std::array<Json, 3> layers{Json::object(), Json::object(), Json::object()};
  Json edited;
  const int patcher = 1 + pick(2);
  layers[0]["constants"]["k"] = 3;
  layers[patcher]["patches"]["constants"]["k"] = "base * 2";
  edited["constants"]["k"] = 6;
  for (int number = 0; number < 8; ++number) {
    const std::string name = "P" + std::to_string(number);
    const auto earlier = [&] { return "P" + std::to_string(pick(number)); };
    Json& whole = edited["prefabs"][name];
    whole = {{"abstract", pick(4) == 0}, {"components", {{"Loot", Json::object()}}}};
    for (int count = number == 0 ? 0 : pick(4); count > 0; --count)
      whole["extends"].push_back(earlier());
    layers[0]["prefabs"][name] = whole;
    const auto write = [&](int layer, const Json& lines) {
      whole.merge_patch(lines);
      (layer == 0 ? layers[0] : layers[layer]["patches"])["prefabs"][name].merge_patch(lines);
    };
    const auto maybe_write = [&](const Json& lines) {
      if (pick(2) == 0) write(pick(3), lines);
    };
    const auto field = [](const char* type, const char* key, const Json& value) {
      Json lines;
      lines["components"][type][key] = value;
      return lines;
    };
    maybe_write(field("Health", "max", number + 1));
    maybe_write(field("Health", "current", "$k + " + std::to_string(number)));
    maybe_write(field("Loot", "tags", Json{{"append", Json::array({name})}}));
    if (number == 0 || pick(2) == 0) continue;
    Json child = field("Weapon", "damage", number);
    child["extends"] = earlier();
    write(pick(3), Json{{"children", {{"of_" + name, child}}}});
  }
  const std::string want =
      dump_text(compile_text(edited.dump()), {.format = review::DumpFormat::json});
  MUST_HOLD(dump_layers({layers[0].dump(), layers[1].dump(), layers[2].dump()}, pick(2) == 0) ==
            want);
}

TEST(Patches, GiveWhatEditingTheBaseGives) { EXPECT_TRUE(holds_for(25, patching_is_editing)); }

TEST(Patches, TakeEveryKeyOfAnOverride) {
  EXPECT_EQ(
      dump_layers(
          {R"(prefabs:
  A: {params: {n: i32}, components: {Health: {max: $n}, Enemy: {}}, children: {x: {}, y: {}}}
  M: {components: {Loot: {}}}
  B: {extends: [M, A]})",
           R"(patches: {prefabs: {A: {with: {n: 4}, remove: {components: [Enemy], children: [y]},
  override: {x: {components: {Health: {max: $n + 1}}}}, children: {z$(i): {for: {i: 2}}}}}})"}),
      dump_layers({R"(prefabs:
  A: {params: {n: {type: i32, default: 4}}, components: {Health: {max: $n}},
      children: {x: {components: {Health: {max: $n + 1}}}, z0: {}, z1: {}}}
  M: {components: {Loot: {}}}
  B: {extends: [M, A]})"}));
}

TEST(Patches, BaseInAConstantIsItsEarlierValue) {
  const std::string user =
      "\nprefabs: {A: {components: {Health: {max: $a, current: $m.x}, Transform: {position: $v}}}}";
  EXPECT_EQ(dump_layers({"constants: {a: $b + 1, b: 1, m: {x: 2}, v: [1, 2, 3]}" + user,
                         "patches: {constants: {a: base * 10, m: {x: base.x + 1}, v: base * 2}}",
                         "patches: {constants: {a: base + 5, b: 2}}"}),
            dump_layers({"constants: {a: 35, m: {x: 3}, v: [2, 4, 6]}" + user}));
}

TEST(Patches, BaseAloneKeepsAPartOfAConstantOfAnyType) {
  const std::string user = "\nprefabs: {A: {components: {Health: {max: $m.hp}, Loot: $m.loot}}}";
  EXPECT_EQ(dump_layers({"constants: {m: {hp: 1, loot: {tags: [a], prices: {a: 1}}}}" + user,
                         "patches: {constants: {m: {hp: 2, loot: {tags: base.loot.tags}}}}",
                         "patches: {constants: {m: base}}"}),
            dump_layers({"constants: {m: {hp: 2, loot: {tags: [a]}}}" + user}));
}

TEST(Patches, AListAColourOrACaseThatTakesTheirRivalsPlaceGetsAWarning) {
  EXPECT_TRUE(reports_over({"prefabs: {A: {}}", R"(patches: {prefabs: {A: {components: {
  Loot: {tags: [a], prices: {a: 1}}, Sprite: {tint: "#ff0000"}, Collider: {shape: {circle: {}}, hits: []}}}}})"},
                           R"(patches: {prefabs: {A: {components: {
  Loot: {prices: {b: 1},
    tags: [b]}, # warning: earlier layer
  Sprite: {tint: "#00ff00"}, # warning: earlier layer
  Collider: {hits: {append: []},
    shape: {box: {}}}}}}} # warning: earlier layer)"));
}

TEST(Patches, MistakesAreReported) {
  const std::string base =
      "constants: {a: $b, b: 1}\nprefabs: {Orc: {was: [Ork], children: {x: {}}}, Imp: {}, Elf: {}}";
  EXPECT_TRUE(reports_over({base}, R"(prefabs:
  Own: {}
  Imp: {} # error: defined twice
patches:
  components: {} # error: not change one
  constants:
    c: 1 # error: unknown constant
  prefabs:
    Orcs: {} # error: did you mean 'Orc'
    Gone: {optional: true}
    Own: {} # error: not in a base
    Elf: {extends: Orc} # error: unknown key, a patch
    Orc: {override: {y: {}}} # error: no child 'y'
---
patches: {prefabs: {Orc: {}}} # error: patched twice)"));
  EXPECT_THAT(messages_of(compile_over({base}, "patches: {constants: {a: base + 1, b: $a}}")),
              HasSubstr("a cycle of constants"));
  EXPECT_TRUE(compile_over({base}, "patches: {constants: {a: 1, b: $a}}"));
  EXPECT_THAT(messages_of(compile_over(
                  {base}, "patches: {prefabs: {Elf: {children: {c: {extends: Elf}}}}}")),
              HasSubstr("a cycle of 'extends'"));
  EXPECT_THAT(messages_of(compile_over({"prefabs: {A: {extends: Late}}"}, "prefabs: {Late: {}}")),
              HasSubstr("unknown prefab 'Late'"));
}

TEST(Patches, TwoLayersThatWriteOneValueGetAWarningAndABaseGetsNone) {
  EXPECT_TRUE(reports_over({"constants: {k: 1}\nprefabs: {A: {was: [Old], components: {Health: {}, "
                            "Weapon: {}}}, B: {extends: Old}}",
                            "patches: {constants: {k: 2}, prefabs: {A: {components: {Health: {max: "
                            "5, current: 1}, Weapon: {damage: 1}}}}}"},
                           R"(patches:
  constants: {k: 3} # warning: earlier layer
  prefabs:
    A:
      components:
        Weapon: {damage: base + 1}
        Health:
          current: 1
          max: 6 # warning: earlier layer, base1)"));
}

TEST(Layer, ItsSizeFollowsItsOwnContentAndAPlainBundleStaysFormatOne) {
  const auto size_over = [](const char* count) {
    return compile_over(
               {std::string("prefabs: {M: {}, P$(i): {extends: M, for: {i: ") + count + "}}}"},
               "prefabs: {Room: {children: {a: {extends: P1}}}}", {.bake = {.level = 0}})
        .bundle.size();
  };
  EXPECT_EQ(size_over("2"), size_over("2000"));
  EXPECT_EQ(detail::load<detail::Header>(compile_text("prefabs: {A: {}}").bundle.data()).version,
            1U);
}

TEST(KeptSources, BakeToTheSameBundleAgainWithTheirTables) {
  const Compilation first = compiler::compile(
      {.sources = {{"x/a/p.yaml",
                    "constants: {t: {$csv: ../t.csv}}\nprefabs: {P$(r.n): {for: {r: $t}}}"},
                   {"x/t.csv", "n,m\n1,2\n"}}},
      {.keep_sources = true});
  ASSERT_TRUE(first) << messages_of(first);
  EXPECT_TRUE(compiler::compile(as_input(first.bundle), {.keep_sources = true}).bundle ==
              first.bundle);
  EXPECT_THAT(
      messages_of(compiler::compile(as_input(first.bundle), {.read = {.limits = {.bytes = 64}}})),
      HasSubstr("limit of 64 bytes"));
}

/// A bundle with no prefabs, and one kept source that is just as it is given here.
std::vector<std::byte> forge_sources(const detail::SourceFileRecord& record, std::string text) {
  text.resize((text.size() + 7) / 8 * 8);
  const std::string table = detail::write_source_files({record});
  const std::span<const std::byte> stream = std::as_bytes(std::span(text));
  return detail::bake_layer({}, {}, {},
                            detail::pack(std::as_bytes(std::span(table)), {&stream, 1}, 0, 2))
      .value();
}

TEST(KeptSources, CannotNameAFileOutsideThemselves) {
  const ScratchFolder folder;
  const std::string table = "a,b\n1,2\n";
  detail::write_file(folder.path() / "t.csv", std::as_bytes(std::span(table))).value();
  for (const std::string& path :
       {std::string("../t.csv"), detail::to_utf8(folder.path() / "t.csv")}) {
    const std::string yaml = "constants: {t: {$csv: '" + path + "'}}";
    detail::write_file(folder.path() / "mod.pfb", forge_sources({"a.yaml", 0, yaml.size()}, yaml))
        .value();
    EXPECT_THAT(messages_of(compiler::compile({{folder.path() / "mod.pfb"}})),
                HasSubstr("is not among the sources"));
  }
  for (const char* name : {"", "/a", "../a", "a/../../b", "a//b", "./a", "c:a", "a\\b"})
    EXPECT_TRUE(fails_with(detail::unpack_sources(forge_sources({name, 0, 0}, ""), 1000),
                           ErrorCode::damaged_bundle, "outside"))
        << name;
  EXPECT_TRUE(fails_with(detail::unpack_sources(forge_sources({"a", 0, 9}, "x"), 1000),
                         ErrorCode::damaged_bundle, "past"));
  EXPECT_TRUE(fails_with(detail::unpack_sources(forge_sources({"a", 2, 1}, "x"), 1000),
                         ErrorCode::damaged_bundle, "kind"));
}

TEST(KeptSources, DamageIsRefusedByWhoeverReadsThatPart) {
  for (const int level : {0, 3}) {
    std::vector<std::byte> bytes =
        compiler::compile({.sources = {{"a", "prefabs: {A: {}, B: {extends: A}}"}}},
                          {.bake = {.level = level}, .keep_sources = true})
            .bundle;
    const std::size_t end = *detail::start_of_second_envelope(bytes);
    const auto loads = [](std::span<const std::byte> file) {
      return static_cast<bool>(Library(Schema()).load(file));
    };
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      ASSERT_FALSE(detail::unpack_sources(std::span(bytes).first(size), 1U << 20U)) << size;
      ASSERT_EQ(loads(std::span(bytes).first(size)), size == end) << size;
    }
    for (std::size_t bit = 0; bit < bytes.size() * 8; ++bit) {
      bytes[bit / 8] ^= std::byte{1} << (bit % 8);
      ASSERT_FALSE(detail::unpack_sources(bytes, 1U << 20U)) << bit;
      const bool is_in_sources = bit / 8 >= end + sizeof(detail::Header);
      ASSERT_TRUE(bit / 8 < end ? !loads(bytes) : !is_in_sources || loads(bytes)) << bit;
      bytes[bit / 8] ^= std::byte{1} << (bit % 8);
    }
  }
}

TEST(Layer, ForgedFingerprintsAreRefused) {
  using Of = detail::Fingerprint::Of;
  const auto load = [](const detail::LayerRecord& record) {
    Library library{Schema()};
    library.load(compiler::compile({.sources = {{"a", "prefabs: {A: {}}"}}}).bundle).value();
    return library.load(detail::bake_layer({}, {}, record, {}).value());
  };
  EXPECT_TRUE(fails_with(load({{}, {{Of::prefab, "b", 1}, {Of::prefab, "a", 1}}, {}}),
                         ErrorCode::damaged_bundle, "sorted"));
  EXPECT_TRUE(fails_with(load({{}, {}, {"x", "x"}}), ErrorCode::damaged_bundle, "unique"));
  EXPECT_TRUE(fails_with(load({{{static_cast<Of>(6), "a", 1}}, {}, {}}), ErrorCode::damaged_bundle,
                         "unknown"));
  EXPECT_TRUE(fails_with(load({{}, {}, {"A"}}), ErrorCode::already_exists, "'A'"));
}

}  // namespace
}  // namespace prefab::test
