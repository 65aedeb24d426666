// SELECT sum(price), min(price), max(price), count(price) FROM sales GROUP BY product, in one pass.
#include <algorithm>
#include <random>
#include <shop/scatter/prices.cuh>

#include "../example.cuh"

/// What one sale brings to its group. A price that is null, here a NaN, brings nothing.
struct of_sale {
  __device__ shop::prices operator()(std::size_t i) const {
    const double x = price[i];
    return isnan(x) ? shop::prices::identity() : shop::prices{x, x, x, 1};
  }

  const double* price;
};

int main() {
  example::require_gpu();
  constexpr std::size_t products = 50000;
  constexpr std::size_t sales = 3000000;

  std::mt19937 random;
  std::vector<int> product(sales);
  std::vector<double> price(sales);
  std::vector<shop::prices> expected(products, shop::prices::identity());
  for (std::size_t i = 0; i < sales; ++i) {
    // A few products make most of the sales. Quarters add up exactly in any order.
    product[i] = static_cast<int>(random() % products >> random() % 16);
    price[i] = random() % 10 == 0 ? NAN : static_cast<double>(random() % 4000) / 4;
    if (std::isnan(price[i])) continue;
    shop::prices& group = expected[product[i]];
    group = {group.total + price[i], std::min(group.lowest, price[i]),
             std::max(group.highest, price[i]), group.sales + 1};
  }

  shop::prices* const table = example::to_device(std::vector<shop::prices>(products));
  shop::scatter_options options;
  options.initial = shop::initial::ignored;  // Each group starts from the identity.
  example::require(shop::scatter<shop::op::merge>(table, products, example::to_device(product),
                                                  shop::terms(of_sale{example::to_device(price)}),
                                                  sales, options));

  const auto same = [](shop::prices a, shop::prices b) {
    return a.total == b.total && a.lowest == b.lowest && a.highest == b.highest &&
           a.sales == b.sales;
  };
  const std::vector<shop::prices> found = example::to_host(table, products);
  return example::report("group-by",
                         std::equal(found.begin(), found.end(), expected.begin(), same));
}
