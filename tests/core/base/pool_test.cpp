#include "core/base/pool.hpp"

#include <thread>
#include <vector>

#include "core/base/execution.hpp"
#include "tests/support/errors.hpp"

namespace scree::test {
namespace {

constexpr size_t one_mebibyte = size_t{1} << 20U;

TEST(Pool, SmallBuffersCountAgainstTheLimitAndComeBackFromAnyThread) {
  Execution execution({.max_memory = one_mebibyte});
  std::vector<Buffer> held;
  const auto fill = [&] {
    while (held.size() < one_mebibyte) held.emplace_back(400);
  };
  EXPECT_TRUE(mentions(error_of([&] { execution.run(fill); }), "--max-memory"));
  EXPECT_GT(held.size(), one_mebibyte / 600);
  EXPECT_LT(held.size(), one_mebibyte / 400);
  std::thread([&] { held.clear(); }).join();
  EXPECT_EQ(used_bytes(*execution.pool()), 0U);
}

TEST(Pool, AsksForMemoryBackBeforeItRefuses) {
  Execution execution({.max_memory = 8 * one_mebibyte});
  std::vector<Buffer> cache;
  set_reclaimer(*execution.pool(), [&](size_t /*lacking*/) {
    if (cache.empty()) return false;
    cache.pop_back();
    return true;
  });
  execution.run([&] {
    for (int i = 0; i < 6; ++i) cache.emplace_back(one_mebibyte);
    const Buffer needed(4 * one_mebibyte);
    EXPECT_EQ(cache.size(), 3U);
    EXPECT_TRUE(mentions(error_of([] { const Buffer more(5 * one_mebibyte); }), "--max-memory"));
  });
}

TEST(Buffer, KeepsWhatIsDerivedUntilItOrTheKeyChanges) {
  Buffer source(8);
  int made = 0;
  const auto derive = [&](uint64_t key) {
    return source.derived(&made, key, [&] { return Buffer(++made); }).version();
  };
  const uint64_t first = derive(1);
  EXPECT_EQ(derive(1), first);
  EXPECT_NE(derive(2), first);
  source.mark_changed();
  derive(2);
  EXPECT_EQ(made, 3);
}

}  // namespace
}  // namespace scree::test
