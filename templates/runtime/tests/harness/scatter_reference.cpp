#include "scatter_reference.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstring>
#include <numeric>
#include <sstream>

#include "exact_reference.hpp"

namespace cusmith::testing {
namespace {

/// What an element without updates gets where the old values are ignored.
bits empty_value(const format& type, const std::string& operation) {
  if (!type.has_floats()) {
    const bits all = type.kind == format::boolean ? 1 : type.ones();
    const bits least = type.is_signed ? all / 2 + 1 : 0;
    if (operation == "min") return all ^ least;
    if (operation == "max") return least;
    return operation == "and" ? all : operation == "mul" ? 1 : 0;
  }
  // `encode` saturates as fp8 arithmetic does, though e5m2 has an infinity.
  const bool is_e5m2 = type.part_width() == 8 && type.exponent_bits == 5;
  const bits greatest = is_e5m2 ? 0x7C : type.encode(HUGE_VAL);
  bits part = 0;
  if (operation == "mul") part = type.encode(1);
  if (operation == "min") part = greatest;
  if (operation == "max" || operation == "logsumexp") part = greatest | type.encode(-0.0);
  if (operation == "fmin" || operation == "fmax") part = type.encode(NAN);
  return type.join(part, type.kind == format::complex ? 0 : part);
}

/// Rounds down. It sums quotients and remainders apart, so that nothing overflows.
bits mean_of_integers(const format& type, const std::vector<bits>& terms) {
  // Flipping the sign bit adds the same amount to each term, and leaves none negative.
  const bits shift = type.is_signed ? type.ones() / 2 + 1 : 0;
  bits quotients = 0;
  bits remainders = 0;
  for (const bits term : terms) {
    quotients += (term ^ shift) / terms.size();
    remainders += (term ^ shift) % terms.size();
  }
  return (quotients + remainders / terms.size()) ^ shift;
}

std::vector<double> numbers_in(const format& type, const std::vector<bits>& terms, int part) {
  std::vector<double> numbers;
  numbers.reserve(terms.size());
  for (const bits term : terms) numbers.push_back(type.decode(type.part(term, part)));
  return numbers;
}

template <class Float>
Float sum_of(const std::vector<double>& numbers) {
  Float sum = -0.0F;
  for (const double number : numbers) sum += static_cast<Float>(number);
  return sum;
}

/// The sum is rounded to a `Float`.
template <class Float>
double mean_of(const std::vector<double>& numbers) {
  using wide = decltype(Float{} + 0.0);
  return static_cast<double>(sum_of<Float>(numbers) / static_cast<wide>(numbers.size()));
}

double logsumexp_of(const std::vector<double>& numbers) {
  const auto is_nan = [](double number) { return std::isnan(number); };
  if (std::any_of(numbers.begin(), numbers.end(), is_nan)) return NAN;
  const long double top = *std::max_element(numbers.begin(), numbers.end());
  if (std::isinf(top)) return static_cast<double>(top);
  long double sum = 0;
  for (const double number : numbers) sum += std::exp(number - top);
  return static_cast<double>(top + std::log(sum));
}

/// Allows some rounding of the result and of the sum under the logarithm, in f32 or f64. That is
/// less than one term's share, so a lost term shows.
bool is_close_to_logsumexp(const format& type, const std::vector<double>& numbers, bits found) {
  const double right = logsumexp_of(numbers);
  const double roundings = 4 * std::sqrt(static_cast<double>(numbers.size()));
  // In f64 each merge may round at the result's own scale.
  const double slack = type.part_width() == 64
                           ? 0x1p-52 * std::max(std::fabs(right), 8.0) * roundings
                           : 0x1p-23 * (2 * std::fabs(right) + 16 + roundings);
  const auto rounded = [&](double number) { return type.decode(type.encode(number)); };
  const double got = type.decode(found);
  if (!std::isfinite(right)) return got == right;
  return got >= rounded(right - slack) && got <= rounded(right + slack) && std::isfinite(got);
}

}  // namespace

scatter_reference::scatter_reference(const scatter_subject& subject, const scatter_load& load,
                                     old_value old)
    : subject_(subject.table),
      load_(load),
      type_(format_of(subject_)),
      operation_(subject_.operation),
      old_(old),
      canonical_(canonical_for(subject_)),
      places_(load.places()),
      results_(load.before) {
  if (operation_ != "exact_sum" && operation_ != "mean" && operation_ != "logsumexp") {
    apply_ = effect_of(subject_);
  }
  if (old == old_value::ignored) results_.assign(results_.size(), empty_value(type_, operation_));
  if (subject.call.finds_positions) positions_.assign(results_.size(), -1);
  for (std::size_t at = 0; at < results_.size(); ++at) {
    if (places_[at].empty()) continue;
    results_[at] = result_of(terms_of(at));
    if (!subject.call.finds_positions) continue;
    const auto wins = [&, result = canonical_(results_[at])](std::size_t place) {
      return canonical_(load.values[place]) == result;
    };
    const auto first = std::find_if(places_[at].begin(), places_[at].end(), wins);
    if (first != places_[at].end()) positions_[at] = static_cast<long long>(*first / load.width);
  }
}

void scatter_reference::check(const std::vector<unsigned char>& table,
                              const std::vector<long long>& positions) const {
  for (std::size_t at = 0; at < results_.size(); ++at) {
    bits found = 0;
    std::memcpy(&found, &table[at * subject_.cell_size], subject_.cell_size);
    if (found != results_[at] && !allows_other(at, found))
      FAIL(describe(at) << ", not " << hex{found});
    if (!positions_.empty() && positions[at] != positions_[at])
      FAIL(describe(at) << " from " << positions_[at] << ", not " << positions[at]);
  }
}

std::string scatter_reference::describe(std::size_t at) const {
  std::ostringstream text;
  text << "element " << at << " was " << hex{load_.before[at]} << " and got " << places_[at].size()
       << " updates";
  if (!places_[at].empty()) text << ", the last " << hex{load_.values[places_[at].back()]};
  text << ". It should be " << hex{results_[at]};
  return text.str();
}

std::vector<bits> scatter_reference::terms_of(std::size_t at) const {
  std::vector<bits> terms;
  if (old_ == old_value::included) terms.push_back(load_.before[at]);
  for (const std::size_t place : places_[at]) terms.push_back(load_.values[place]);
  return terms;
}

bits scatter_reference::result_of(const std::vector<bits>& terms) const {
  if (operation_ == "exact_sum") return exactly_rounded_sum(type_, terms);
  if (operation_ == "mean" && !type_.has_floats()) return mean_of_integers(type_, terms);
  const auto by_parts = [&](auto combine) {
    return type_.from_parts(
        [&](int i) { return type_.encode(combine(numbers_in(type_, terms, i))); });
  };
  if (operation_ == "mean") return by_parts(mean_of<double>);
  if (operation_ == "logsumexp") return by_parts(logsumexp_of);
  // Sums and products of narrow floats are rounded once.
  if (type_.has_floats() && type_.part_width() < 32) {
    if (is_sum(operation_)) return by_parts(sum_of<double>);
    if (operation_ == "mul") {
      return by_parts([](const std::vector<double>& numbers) {
        return std::accumulate(numbers.begin(), numbers.end(), 1.0, std::multiplies<>());
      });
    }
  }
  const auto merge = [&](bits a, bits b) { return apply_(a, {0, form::bare, to_value(b), {}}); };
  const bits first = operation_ == "absmax" ? merge(0, terms[0]) : terms[0];
  return std::accumulate(terms.begin() + 1, terms.end(), first, merge);
}

bool scatter_reference::allows_other(std::size_t at, bits found) const {
  if (!type_.has_floats() || operation_ == "exact_sum") return false;
  const bits wanted = canonical_(results_[at]);
  if (places_[at].empty()) return old_ == old_value::ignored && canonical_(found) == wanted;
  const std::vector<bits> terms = terms_of(at);
  if (places_[at].size() == 1) {
    // Without the old value, the one term may have been merged with the empty one.
    const bits other = old_ == old_value::included ? terms[0] : empty_value(type_, operation_);
    if (is_flushed_sum(subject_, other, terms.back(), found)) return true;
    if (apply_ && canonical_(found) == canonical_(result_of({other, terms.back()}))) return true;
  }
  for (int i = 0; i < type_.parts(); ++i) {
    const bits got = type_.part(canonical_(found), i);
    if (got != type_.part(wanted, i) && !allows_part(terms, i, type_.part(wanted, i), got)) {
      return false;
    }
  }
  return true;
}

bool scatter_reference::allows_part(const std::vector<bits>& terms, int part, bits wanted,
                                    bits found) const {
  const std::vector<double> numbers = numbers_in(type_, terms, part);
  if (operation_ == "logsumexp") return is_close_to_logsumexp(type_, numbers, found);
  const bool both_zero = type_.decode(found) == 0 && type_.decode(wanted) == 0;
  const bool is_product = operation_ == "mul";
  // The order decides the sign of a zero in a complex product. Its first factor is the old value,
  // or else may be the empty one.
  const std::size_t factors = terms.size() + (old_ == old_value::included ? 0 : 1);
  if (type_.kind == format::complex && is_product) return both_zero && factors > 2;
  if (!is_product && !is_sum(operation_)) return false;
  // A sum may start from +0.
  if (both_zero && !is_product && (old_ != old_value::included || operation_ == "mean"))
    return true;
  if (operation_ == "mean") {
    // The sum may be rounded, or overflow, in any type that is at least as wide as f32.
    return (type_.part_width() < 64 && found == type_.encode(mean_of<float>(numbers))) ||
           found == type_.encode(mean_of<long double>(numbers));
  }
  // A zero term or a factor of one may be skipped.
  return terms.size() == 2 && numbers[1] == (is_product ? 1 : 0) &&
         found == type_.part(canonical_(terms[0]), part);
}

}  // namespace cusmith::testing
