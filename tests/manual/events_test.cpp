#include <gmock/gmock.h>

#include <vector>

#include <prefab/bundle/library.hpp>
#include <prefab/world/world.hpp>

namespace manual::events_page {

struct Purchase {
  int price = 0;
};

struct EventsPage : testing::Test {
  prefab::Library library{prefab::Schema{}};
  prefab::World world{library};
  prefab::Events& events = world.events();
};

TEST_F(EventsPage, TwoPurchasesCannotBothSpendTheLastCoin) {
  int coins = 1;
  events.define<Purchase>({
      .precondition = [&](const Purchase& buy, prefab::Entity) { return buy.price <= coins; },
      .change = [&](Purchase& buy, prefab::Entity) { coins -= buy.price; },
  });
  int heard = 0;
  events.subscribe<Purchase>([&](const Purchase&) { ++heard; });
  events.raise(Purchase{1});
  events.raise(Purchase{1});
  world.run_events().value();
  EXPECT_EQ(coins, 0);
  EXPECT_EQ(heard, 1);
}

TEST_F(EventsPage, ASubscriptionOutlastsItsSource) {
  const prefab::Entity buyer = world.create();
  std::vector<int> prices;
  events.define<Purchase>({.precondition = [](const Purchase&, prefab::Entity) { return true; }});
  events.subscribe(prefab::Filter<Purchase>{}.from(buyer),
                   [&](const Purchase& buy) { prices.push_back(buy.price); });
  world.destroy(buyer);
  events.raise(Purchase{3}, buyer);
  world.run_events().value();
  EXPECT_THAT(prices, testing::ElementsAre(3));
}

TEST_F(EventsPage, ACascadeEndsAfterAMillionEventsWithTheMessageThatIsShown) {
  int heard = 0;
  events.subscribe<Purchase>([&](const Purchase& buy) {
    ++heard;
    events.raise(buy);
  });
  events.raise(Purchase{});
  EXPECT_THAT(world.run_events().error().message,
              testing::AllOf(testing::StartsWith("events raised more than 1000000 further events "
                                                 "in one frame, the last of them "),
                             testing::EndsWith("Purchase; the rest were dropped")));
  EXPECT_EQ(heard, 1'000'001);
}

}  // namespace manual::events_page
