// The resolver shares and replays. This holds it to the rule as the manual words it: list the
// ancestors, and apply the edits of each from nothing.

#include "support/compiling.hpp"
#include "support/property.hpp"

namespace prefab::test {
namespace {

struct RandomPrefab {
  std::vector<std::size_t> bases;
  bool sets_max;
  bool removes_health;
  bool appends_tag;
  bool declares_child;
};

void list_ancestors(const std::vector<RandomPrefab>& all, std::size_t prefab,
                    std::vector<std::size_t>& listed) {
  if (std::find(listed.begin(), listed.end(), prefab) != listed.end()) return;
  for (const std::size_t base : all[prefab].bases) list_ancestors(all, base, listed);
  listed.push_back(prefab);
}

struct Plain {
  std::vector<std::size_t> health_adders;  // Empty if it has no Health.
  std::size_t max = 0;
  std::vector<std::string> tags;
  std::vector<std::string> paths{"/"};
};

class PlainResolver {
 public:
  std::vector<RandomPrefab> all;

  Plain inherited(std::size_t prefab) const {
    std::vector<std::size_t> listed;
    for (const std::size_t base : all[prefab].bases) list_ancestors(all, base, listed);
    Plain plain;
    for (const std::size_t ancestor : listed) apply(ancestor, plain);
    return plain;
  }

  void add(RandomPrefab prefab) {
    all.push_back(std::move(prefab));
    seen_.push_back(inherited(all.size() - 1).health_adders);
    if (seen_.back().empty()) all.back().removes_health = false;
  }

  void apply(std::size_t writer, Plain& plain) const {
    const RandomPrefab& edits = all[writer];
    std::vector<std::size_t>& adders = plain.health_adders;
    const bool still_there = std::find_first_of(adders.begin(), adders.end(), seen_[writer].begin(),
                                                seen_[writer].end()) != adders.end();
    if (edits.removes_health && still_there) adders.clear();
    const bool adds = edits.removes_health || seen_[writer].empty();
    if (edits.sets_max && adds) adders.push_back(writer);
    if (edits.sets_max && (adds || still_there)) plain.max = writer;
    if (edits.appends_tag) plain.tags.push_back(std::to_string(writer));
    if (edits.declares_child) plain.paths.push_back("/" + std::to_string(writer));
  }

 private:
  std::vector<std::vector<std::size_t>> seen_;
};

Json as_written(const RandomPrefab& prefab, std::size_t number) {
  const std::string name = std::to_string(number);
  Json body = {{"extends", prefab.bases}, {"components", {{"Loot", Json::object()}}}};
  if (prefab.removes_health) body["remove"]["components"] = {"Health"};
  if (prefab.sets_max) body["components"]["Health"]["max"] = number;
  if (prefab.appends_tag) body["components"]["Loot"]["tags"]["append"] = {name};
  if (prefab.declares_child) body["children"][name] = nullptr;
  return body;
}

void random_bases_resolve_plainly() {
  PlainResolver model;
  Json file;
  const auto coin = [] { return pick(2) == 1; };
  for (std::size_t number = 0; number < 12; ++number) {
    RandomPrefab prefab{{}, coin(), coin(), coin(), coin()};
    for (int count = number == 0 ? 0 : std::array{0, 1, 2, 2, 3}[pick(5)]; count > 0; --count) {
      prefab.bases.push_back(pick(static_cast<int>(number)));
    }
    model.add(prefab);
    file["prefabs"][std::to_string(number)] = as_written(model.all.back(), number);
  }
  const Json all = spawned(file.dump());
  for (std::size_t number = 0; number < model.all.size(); ++number) {
    Plain want = model.inherited(number);
    model.apply(number, want);
    const Json& got = all[std::to_string(number)];
    Json root = at_path(got);
    MUST_HOLD(root["Loot"]["tags"].get<std::vector<std::string>>() == want.tags);
    MUST_HOLD(root.contains("Health") == !want.health_adders.empty());
    if (root.contains("Health")) MUST_HOLD(root["Health"]["max"].get<std::size_t>() == want.max);
    std::vector<std::string> paths;
    for (const Json& entity : got["entities"]) paths.push_back(entity["path"]);
    MUST_HOLD(paths == want.paths);
  }
}

TEST(Bases, AnyGraphResolvesAsItsAncestorsEditsInOrder) {
  EXPECT_TRUE(holds_for(30, random_bases_resolve_plainly));
}

}  // namespace
}  // namespace prefab::test
