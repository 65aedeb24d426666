// Checks what an identity promises, and the atomics and reducers of such an operation against a
// fold.
#include <catch2/catch_test_macros.hpp>
#include <map>
#include <thread>

#include "device_memory.hpp"
#include "fold.hpp"
#include "inputs.hpp"

namespace cusmith::testing {
namespace {

std::map<std::string, std::pair<fold_subject, level>>& registered() {
  static std::map<std::string, std::pair<fold_subject, level>> by_name;
  return by_name;
}

bytes joined(bytes first, const bytes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void check_laws(const test_case& subject, bool on_device) {
  const folder folds(registered().at(subject.name).first, on_device);
  const std::vector<sample>& all = folds.samples();
  const std::size_t count = all.size();
  const std::string name = subject.operation;
  const auto call = [&](const std::string& a, const std::string& b) {
    return name + '(' + a + ", " + b + ')';
  };
  const auto require = [&](const bytes& left, const bytes& right, auto law, auto values) {
    if (folds.subject().equal(left.data(), right.data())) return;
    FAIL("the operation "
         << name << " of " << subject.type << ' ' << law() << ", for " << values()
         << ". If only rounding differs, give the config an `equal`; if such values "
            "can't occur, give it `samples`.");
  };

  std::vector<bytes> chains;
  for (const sample& a : all) {
    for (const sample& b : all) chains.push_back(joined(a.value, b.value));
  }
  const std::vector<bytes> pairs = folds.fold(chains);
  for (std::size_t a = 0; a < count; ++a) {
    for (const bool first : {false, true}) {
      const auto law = [&] {
        return "has an identity that is not neutral: " +
               (first ? call("identity", "a") : call("a", "identity")) + " differs from a";
      };
      require(pairs[first ? a : a * count], all[a].value, law,
              [&] { return "a = " + all[a].words; });
    }
  }
  for (std::size_t at = 0; at < count * count; ++at) {
    require(
        pairs[at], pairs[at % count * count + at / count],
        [&] { return "depends on order: " + call("a", "b") + " differs from " + call("b", "a"); },
        [&] { return "a = " + all[at / count].words + " and b = " + all[at % count].words; });
  }
  for (std::size_t a = 0; a < count; ++a) {
    chains.clear();
    for (std::size_t at = 0; at < count * count; ++at) {
      chains.push_back(joined(pairs[a * count + at / count], all[at % count].value));
      chains.push_back(joined(all[a].value, pairs[at]));
    }
    const std::vector<bytes> triples = folds.fold(chains);
    const auto law = [&] {
      return "depends on grouping: " + call(call("a", "b"), "c") + " differs from " +
             call("a", call("b", "c"));
    };
    for (std::size_t at = 0; at < count * count; ++at) {
      require(triples[2 * at], triples[2 * at + 1], law, [&] {
        return "a = " + all[a].words + ", b = " + all[at / count].words +
               " and c = " + all[at % count].words;
      });
    }
  }
  REQUIRE(count > 1);
}

/// Updates by one pattern. The last cell gets none.
class update_load {
 public:
  update_load(const folder& folds, const pattern& each, unsigned int count, route way,
              random_bits& random)
      : folds_(folds), way_(way), chains_(each.cells + 2) {
    const unsigned int width = way == route::rows ? 2 : 1;
    std::vector<std::vector<std::size_t>> places(chains_.size());
    for (unsigned int i = 0; i < count; ++i) {
      const bool idle = i / 500 % 2 == 1 && random() % 3 == 0;
      index_.push_back(idle ? -1 : static_cast<int>(each.index(i, random)));
      for (unsigned int k = 0; k < width && !idle; ++k)
        places[index_[i] + k].push_back(i * width + k);
    }
    std::vector<unsigned int> before;
    std::vector<unsigned int> terms(std::size_t{count} * width);
    for (std::size_t cell = 0; cell < places.size(); ++cell) {
      before.push_back(static_cast<unsigned int>(random() % folds.samples().size()));
      chains_[cell] = folds.draw_terms(places[cell].size(), random());
      for (std::size_t k = 0; k < places[cell].size(); ++k)
        terms[places[cell][k]] = chains_[cell][k];
      chains_[cell].insert(chains_[cell].begin(), before.back());
    }
    table_ = folds.chain_of(before);
    terms_ = folds.chain_of(terms);
  }

  void run_on_host(const level& updates) {
    const update_job work = job(table_.data(), index_.data(), terms_.data(), 0);
    std::vector<std::thread> threads(4);
    for (unsigned int rank = 0; rank < threads.size(); ++rank) {
      threads[rank] = std::thread([&, rank] {
        for (unsigned int i = rank; i < work.count; i += 4) updates.on_host(work, i);
      });
    }
    for (std::thread& thread : threads) thread.join();
  }

  void run_on_device(const level& updates, shape launch, unsigned int shared_bytes) {
    const device_memory table(round_to_word(table_.size()));
    const device_memory index(index_.size() * sizeof(int));
    const device_memory terms(terms_.size());
    const update_job work =
        job(table.upload(table_), index.upload(index_), terms.upload(terms_), shared_bytes);
    require_success(static_cast<cudaError_t>(
        updates.launch(work, way_ == route::shared ? dim3(1) : launch.grid, launch.block)));
    table_ = table.download<unsigned char>(table_.size());
  }

  void check() const {
    std::vector<bytes> chains;
    chains.reserve(chains_.size());
    for (const auto& numbers : chains_) chains.push_back(folds_.chain_of(numbers));
    const std::vector<bytes> right = folds_.fold(chains);
    const fold_subject& subject = folds_.subject();
    for (std::size_t cell = 0; cell < right.size(); ++cell) {
      INFO("cell " << cell << " should be " << folds_.describe(chains_[cell]));
      const auto same = chains_[cell].size() == 1 ? subject.identical : subject.equal;
      REQUIRE(same(right[cell].data(), &table_[cell * subject.size]));
    }
  }

  unsigned int table_bytes() const { return round_to_word(table_.size()); }

 private:
  /// Atomics reach a byte through its word.
  static unsigned int round_to_word(std::size_t size) {
    return static_cast<unsigned int>((size + 3) / 4 * 4);
  }

  update_job job(unsigned char* table, const int* index, const unsigned char* terms,
                 unsigned int shared_bytes) const {
    return {table,       static_cast<unsigned int>(chains_.size()), index,
            terms,       static_cast<unsigned int>(index_.size()),  way_,
            shared_bytes};
  }

  const folder& folds_;
  route way_;
  /// For each cell, the numbers of its old value and of its terms.
  std::vector<std::vector<unsigned int>> chains_;
  std::vector<int> index_;
  bytes table_;
  bytes terms_;
};

void check_updates(const test_case& subject, bool on_device) {
  const auto& [described, updates] = registered().at(subject.name);
  const folder folds(described, on_device);
  const char* const route_names[] = {"single updates", "rows", "a table in shared memory",
                                     "a block_reducer", "a block_reducer with an array"};
  random_bits random(7);
  for (const route way : updates.routes) {
    if (!on_device && way != route::single && way != route::rows) continue;
    for (const pattern& each : contention_patterns()) {
      // With few terms in a cell, each is likely to count even for a minimum.
      for (const unsigned int count : {2 * each.cells + 1, 3001U}) {
        update_load load(folds, each, count, way, random);
        // No storage, a cache, and copies of the table. A sum of narrow floats refuses a cache.
        const unsigned int sizes[] = {0, load.table_bytes() / 3, 4 * load.table_bytes(), 48 << 10};
        const unsigned int size = sizes[!updates.may_cache ? 2 + random() % 2 : random() % 4];
        const unsigned int shared_bytes =
            way != route::block ? load.table_bytes() : std::min(size, 48U << 10);
        INFO(route_names[static_cast<int>(way)] << ", " << each.name << ", " << count
                                                << " updates, " << shared_bytes << " shared bytes");
        if (!updates.may_cache && way == route::block && shared_bytes < sizes[2]) continue;
        if (on_device) {
          load.run_on_device(updates, shapes[random() % shapes.size()], shared_bytes);
        } else {
          load.run_on_host(updates);
        }
        load.check();
      }
    }
  }
}

}  // namespace

bool add_laws_case(test_case subject, const fold_subject& folds, const char* file, int line) {
  registered()[subject.name] = {folds, {}};
  return add_case(subject, check_laws, file, line);
}

bool add_fold_case(test_case subject, const fold_subject& folds, const level& updates,
                   const char* file, int line) {
  registered()[subject.name] = {folds, updates};
  return add_case(subject, check_updates, file, line);
}

}  // namespace cusmith::testing
