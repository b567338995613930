#include "core/base/execution.hpp"

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <future>
#include <thread>

#include "core/base/abandon.hpp"
#include "core/base/parallel.hpp"
#include "tests/support/errors.hpp"

namespace scree::test {
namespace {

constexpr size_t mebibyte = size_t{1} << 20U;

TEST(Buffer, IsAlignedAndCountsItsUsers) {
  for (const size_t size : {0, 1, 63, 4097, 5 << 20}) {
    const Buffer buffer(size);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(buffer.data()) % Buffer::alignment, 0U);
    std::memset(buffer.data(), 1, size);
    Buffer copy = buffer;
    EXPECT_EQ(buffer.users(), 2U);
    EXPECT_EQ(copy.data(), buffer.data());
    copy = Buffer();
    EXPECT_EQ(buffer.users(), 1U);
  }
}

TEST(Buffer, AFreedBlockServesTheNextRequestWithANewVersion) {
#ifdef SCREE_SANITIZE
  GTEST_SKIP() << "blocks are not reused under the sanitizers";
#endif
  Execution execution;
  execution.run([] {
    Buffer buffer(mebibyte);
    const std::byte* address = buffer.data();
    const uint64_t version = buffer.version();
    buffer = Buffer();
    buffer = Buffer(mebibyte + 100);
    EXPECT_EQ(buffer.data(), address);
    EXPECT_NE(buffer.version(), version);
  });
  EXPECT_LT(peak_bytes(*execution.pool()), 2 * mebibyte);
}

TEST(Buffer, TheLimitCountsWhatIsInUse) {
  Execution({.max_memory = 8 * mebibyte}).run([] {
    Buffer held(5 * mebibyte);
    EXPECT_TRUE(mentions(error_of([] { const Buffer more(5 * mebibyte); }), "--max-memory"));
    EXPECT_TRUE(mentions(error_of([] { require_memory(5 * mebibyte); }), "limit of 8.0 MiB"));
    EXPECT_TRUE(mentions(error_of([] { const Buffer all(SIZE_MAX); }), "limit"));
    held = Buffer();
    EXPECT_EQ(error_of([] { const Buffer more(7 * mebibyte); }), "");
  });
}

TEST(Buffer, OutlivesItsRun) {
  Buffer buffer;
  Execution().run([&] { buffer = Buffer(16); });
  std::memcpy(buffer.data(), "still here", 11);
  EXPECT_STREQ(buffer.data<char>(), "still here");
}

TEST(ParallelFor, RangesAreTheSameOnAnyNumberOfThreads) {
  const auto allowed = allow_threads(8);
  for (const int threads : {1, 2, 8}) {
    Execution execution({.threads = threads});
    execution.run([&] {
      EXPECT_EQ(thread_count(), threads);
      for (const size_t size : {0, 1, 7, 8, 1000}) {
        std::vector<size_t> ends(range_count(size, 7));
        parallel_for(size, 7, [&](size_t begin, size_t end) {
          ends[begin / 7] += begin % 7 == 0 && &Execution::current() == &execution ? end : 0;
        });
        for (size_t i = 0; i < ends.size(); ++i) EXPECT_EQ(ends[i], std::min(size, 7 * (i + 1)));
      }
    });
  }
}

TEST(ParallelFor, ReportsTheFirstRangeThatFails) {
  const auto fail_from_500 = [](size_t begin, size_t) {
    if (begin >= 500) fail("range {}", begin);
  };
  for (int attempt = 0; attempt < 20; ++attempt) {
    EXPECT_EQ(error_of([&] { parallel_for(1000, 1, fail_from_500); }), "range 500\n");
  }
}

TEST(Execution, CancelingStopsALoopUntilItResumes) {
  Execution execution({.threads = 1});
  size_t ranges = 0;
  const auto loop = [&] {
    parallel_for(100, 1, [&](size_t, size_t) {
      if (++ranges == 10) execution.cancel();
    });
  };
  EXPECT_THROW(execution.run(loop), Canceled);
  EXPECT_EQ(ranges, 10U);
  execution.resume();
  execution.run(loop);
  EXPECT_EQ(ranges, 110U);
}

TEST(Execution, CancelingLeavesBehindOnlyOneCallThatCannotStop) {
  Execution execution;
  EXPECT_THROW(execution.run([] { run_or_abandon([] { fail("no good"); }); }), Error);
  std::promise<void> release;
  const auto stuck = [&execution, released = release.get_future().share()] {
    execution.cancel();
    released.wait();
  };
  EXPECT_THROW(execution.run([&] { run_or_abandon(stuck); }), Canceled);
  execution.resume();
  std::thread::id second;
  execution.run([&] { run_or_abandon([&] { second = std::this_thread::get_id(); }); });
  EXPECT_EQ(second, std::this_thread::get_id());
  release.set_value();
}

TEST(Execution, ATimeLimitEndsAnEndlessLoop) {
  const auto endless = [] {
    while (true) check_canceled();
  };
  EXPECT_TRUE(mentions(error_of([&] { Execution({.timeout = 0.001}).run(endless); }), "--timeout"));
}

TEST(Execution, RoundsToNearestWhateverTheHostDoes) {
  std::fesetround(FE_UPWARD);
  std::vector<int> modes(64);
  Execution().run(
      [&] { parallel_for(modes.size(), 1, [&](size_t i, size_t) { modes[i] = std::fegetround(); }); });
  const int afterwards = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(modes, std::vector<int>(64, FE_TONEAREST));
  EXPECT_EQ(afterwards, FE_UPWARD);
}

TEST(Execution, EachHasItsOwnWarningsAndSharedObjects) {
  const auto count_own = [](const std::string& message, int& heard) {
    Execution execution;
    execution.on_warning = [&](const std::string& text, const std::string&) {
      execution.shared<int>() += text == message ? 1 : 1000;
    };
    execution.run([&] {
      for (int i = 0; i < 100; ++i) warn(message);
    });
    heard = execution.shared<int>();
  };
  int first = 0, second = 0;
  std::thread other([&] { count_own("a", first); });
  count_own("b", second);
  other.join();
  EXPECT_EQ(first, 100);
  EXPECT_EQ(second, 100);
}

TEST(Execution, CancelingStopsALoopOfOneRange) {
  Execution execution;
  execution.cancel();
  EXPECT_THROW(execution.run([] { parallel_for(1, light_grain, [](size_t, size_t) { ADD_FAILURE(); }); }),
               Canceled);
}

}  // namespace
}  // namespace scree::test
