#include "fold.hpp"

#include <algorithm>
#include <cstring>
#include <sstream>

#include "device_memory.hpp"
#include "inputs.hpp"

namespace cusmith::testing {
namespace {

constexpr std::size_t longest_chain = 4096;

sample sample_of(const format& type, unsigned int size, bits number) {
  std::ostringstream words;
  if (type.has_floats()) {
    for (int i = 0; i < type.parts(); ++i)
      words << (i != 0 ? ", " : type.parts() > 1 ? "{" : "") << type.decode(type.part(number, i));
    words << (type.parts() > 1 ? "}" : "");
  } else if (type.is_signed && number >> (type.width - 1) != 0) {
    words << '-' << hex{(0 - number) & type.ones()};
  } else {
    words << hex{number};
  }
  sample made{bytes(size), words.str()};
  std::memcpy(made.value.data(), &number, size);
  return made;
}

}  // namespace

std::vector<sample> drawn_numbers(const char* type_name, unsigned int size) {
  const format type = format_of({"", type_name, "", size, nullptr, nullptr});
  std::vector<bits> numbers;
  random_bits random(3);
  while (type.has_floats() && numbers.size() < 24) {
    numbers.push_back(type.from_parts([&](int) {
      return type.encode(static_cast<double>(1 + random() % 8) / (random() % 2 == 0 ? 2 : -2));
    }));
  }
  if (!type.has_floats()) numbers = edge_values(type);
  std::vector<sample> all;
  for (const bits number : numbers) {
    // The lowest integer has no magnitude, and dividing it may trap.
    if (!type.is_signed || number != type.ones() / 2 + 1 || type.has_floats())
      all.push_back(sample_of(type, size, number));
  }
  return all;
}

folder::folder(const fold_subject& subject, bool on_device)
    : subject_(subject), on_device_(on_device), samples_(subject.samples()) {
  // A table may add a term of its own, so this keeps well below the longest that seemed exact.
  for (std::size_t length = 4; length <= longest_chain && has_one_result(length); length *= 2)
    most_samples_ = length / 2;
}

std::vector<bytes> folder::fold(const std::vector<bytes>& chains) const {
  bytes terms;
  std::vector<unsigned int> starts = {0};
  for (const bytes& chain : chains) {
    terms.insert(terms.end(), chain.begin(), chain.end());
    starts.push_back(static_cast<unsigned int>(terms.size() / subject_.size));
  }
  const auto count = static_cast<unsigned int>(chains.size());
  if (on_device_ && count != 0) {
    const device_memory on_device(terms.size());
    const device_memory bounds(starts.size() * sizeof(unsigned int));
    require_success(static_cast<cudaError_t>(
        subject_.fold_on_device({on_device.upload(terms), bounds.upload(starts), count})));
    terms = on_device.download<unsigned char>(terms.size());
  } else {
    for (unsigned int i = 0; i < count; ++i)
      subject_.fold_on_host({terms.data(), starts.data(), count}, i);
  }
  std::vector<bytes> results;
  for (unsigned int i = 0; i < count; ++i) {
    const unsigned char* const first = &terms[std::size_t{starts[i]} * subject_.size];
    results.emplace_back(first, first + subject_.size);
  }
  return results;
}

bytes folder::chain_of(const std::vector<unsigned int>& numbers) const {
  bytes chain;
  for (const unsigned int number : numbers)
    chain.insert(chain.end(), samples_[number].value.begin(), samples_[number].value.end());
  return chain;
}

std::vector<unsigned int> folder::draw_terms(std::size_t count, unsigned long long seed) const {
  std::minstd_rand random(seed % 1000000007 + 1);
  std::vector<unsigned int> numbers(count);
  for (std::size_t i = 0; i < std::min(count, most_samples_); ++i)
    numbers[i] = static_cast<unsigned int>(1 + random() % (samples_.size() - 1));
  std::shuffle(numbers.begin(), numbers.end(), random);
  return numbers;
}

std::string folder::describe(const std::vector<unsigned int>& numbers) const {
  constexpr std::size_t most_shown = 6;
  std::string words = "the fold of ";
  for (std::size_t i = 0; i < std::min(numbers.size(), most_shown); ++i)
    words += (i != 0 ? ", " : "") + samples_[numbers[i]].words;
  if (numbers.size() > most_shown)
    words += " and " + std::to_string(numbers.size() - most_shown) + " more";
  return words;
}

/// Whether chains of so many samples give one result as they are, sorted, and backwards.
bool folder::has_one_result(std::size_t length) const {
  random_bits random(length);
  std::vector<bytes> chains;
  for (std::size_t trial = 0; trial < std::min<std::size_t>(8 * longest_chain / length, 256);
       ++trial) {
    std::vector<unsigned int> numbers(length);
    for (unsigned int& number : numbers)
      number = static_cast<unsigned int>(1 + random() % (samples_.size() - 1));
    chains.push_back(chain_of(numbers));
    std::sort(numbers.begin(), numbers.end());
    chains.push_back(chain_of(numbers));
    chains.push_back(chain_of({numbers.rbegin(), numbers.rend()}));
  }
  const std::vector<bytes> results = fold(chains);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!subject_.equal(results[i / 3 * 3].data(), results[i].data())) return false;
  }
  return true;
}

}  // namespace cusmith::testing
