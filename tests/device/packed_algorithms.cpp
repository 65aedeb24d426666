// The standard algorithms on packed iterators, held against the same on a vector of ints.
#include <algorithm>
#include <catch2/catch_template_test_macros.hpp>
#include <cusmith/buffer/i4.cuh>
#include <cusmith/buffer/u1.cuh>
#include <cusmith/buffer/u2.cuh>
#include <cusmith/buffer/u4.cuh>
#include <functional>
#include <iterator>
#include <numeric>
#include <random>
#include <vector>

TEMPLATE_TEST_CASE("packed iterators in the standard algorithms", "[host]", cusmith::u1,
                   cusmith::u2, cusmith::i4, cusmith::u4) {
  using buffer = cusmith::aligned_buffer<TestType, 101>;
  using traits = std::iterator_traits<typename buffer::iterator>;
  static_assert(std::is_same_v<typename traits::value_type, TestType>);
  static_assert(
      std::is_same_v<typename traits::iterator_category, std::random_access_iterator_tag>);

  buffer packed{};
  const buffer& constant = packed;
  std::mt19937 random(1);
  std::generate(packed.begin(), packed.end(), [&] { return TestType(int(random() % 16)); });
  std::vector<int> plain(constant.begin(), constant.end());
  REQUIRE(plain.size() == 101);
  REQUIRE(!std::is_sorted(plain.begin(), plain.end()));

  const auto on_both = [&](auto algorithm) {
    algorithm(packed.begin(), packed.end());
    algorithm(plain.begin(), plain.end());
    REQUIRE(std::vector<int>(constant.begin(), constant.end()) == plain);
  };
  on_both([](auto first, auto last) { std::reverse(first + 1, last); });
  on_both([](auto first, auto last) { std::rotate(first, first + 13, last); });
  on_both([](auto first, auto last) { std::iter_swap(first, last - 1); });
  on_both([](auto first, auto) { std::copy(first + 50, first + 61, first + 3); });
  on_both([](auto first, auto) { std::fill(first + 5, first + 9, TestType(1)); });
  on_both([](auto first, auto) { std::stable_sort(first, first + 40, std::greater<>()); });

  CHECK(std::accumulate(constant.begin(), constant.end(), 0LL) ==
        std::accumulate(plain.begin(), plain.end(), 0LL));
  CHECK(std::find(packed.begin(), packed.end(), TestType(0)) - constant.begin() ==
        std::find(plain.begin(), plain.end(), 0) - plain.begin());
  CHECK(std::count(constant.begin(), constant.end(), 1) ==
        std::count(plain.begin(), plain.end(), 1));

  buffer other{};
  std::copy(constant.begin(), constant.end(), std::make_reverse_iterator(other.end()));
  CHECK(std::equal(plain.rbegin(), plain.rend(), other.begin()));

  on_both([](auto first, auto last) { std::sort(first, last); });
  CHECK(std::lower_bound(constant.begin(), constant.end(), 1) - constant.begin() ==
        std::lower_bound(plain.begin(), plain.end(), 1) - plain.begin());
}
