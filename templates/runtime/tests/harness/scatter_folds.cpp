#include "scatter_folds.hpp"

#include <catch2/catch_test_macros.hpp>

namespace cusmith::testing {

std::vector<scatter_load> fold_loads(const scatter_call& call, const folder& folds) {
  // Any built-in operation gives the indices.
  scatter_subject stand_in{{"", "u8", "xor", 1, nullptr, nullptr}, call};
  stand_in.call.term_type = "u8";
  stand_in.call.term_size = 1;
  std::vector<scatter_load> loads = scatter_loads(stand_in);
  random_bits random(4);
  for (scatter_load& load : loads) {
    for (const sample& each : folds.samples()) load.palette.push_back(each.value);
    // An update that is skipped has a term too.
    for (bits& term : load.values) term = 1;
    const auto places = load.places();
    for (std::size_t at = 0; at < places.size(); ++at) {
      load.before[at] = random() % load.palette.size();
      const std::vector<unsigned int> terms = folds.draw_terms(places[at].size(), random());
      for (std::size_t k = 0; k < terms.size(); ++k) load.values[places[at][k]] = terms[k];
    }
    load.given = load.values;
  }
  return loads;
}

scatter_fold::scatter_fold(const folder& folds, const scatter_load& load, old_value old)
    : folds_(folds) {
  const auto places = load.places();
  std::vector<bytes> chains;
  for (std::size_t at = 0; at < places.size(); ++at) {
    const bool keeps_old =
        old == old_value::included || (old == old_value::replaced && places[at].empty());
    std::vector<unsigned int> numbers = {keeps_old ? static_cast<unsigned int>(load.before[at])
                                                   : 0};
    for (const std::size_t place : places[at])
      numbers.push_back(static_cast<unsigned int>(load.values[place]));
    chains.push_back(folds.chain_of(numbers));
    chains_.push_back(std::move(numbers));
  }
  results_ = folds.fold(chains);
}

void scatter_fold::check(const bytes& table, const std::vector<long long>&) const {
  const fold_subject& subject = folds_.subject();
  for (std::size_t at = 0; at < results_.size(); ++at) {
    const auto same = chains_[at].size() == 1 ? subject.identical : subject.equal;
    if (!same(results_[at].data(), &table[at * subject.size]))
      FAIL("element " << at << " should be " << folds_.describe(chains_[at]));
  }
}

}  // namespace cusmith::testing
