// Files of real indices.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "bench.cuh"

namespace bench {

struct index_file {
  std::size_t cells;
  std::shared_ptr<const std::vector<int>> indices;
};

inline index_file read_index_file(const std::filesystem::path& path) {
  const std::size_t bytes = std::filesystem::file_size(path);
  require(bytes % sizeof(int) == 0 && bytes >= 2 * sizeof(int),
          path.string() + " must hold int32s: the table's size, and then at least one index");
  std::vector<int> numbers(bytes / sizeof(int));
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(numbers.data()), static_cast<std::streamsize>(bytes));
  require(file.good(), path.string() + " can't be read");
  const int cells = numbers[0];
  numbers.erase(numbers.begin());
  require(std::all_of(numbers.begin(), numbers.end(), [&](int i) { return 0 <= i && i < cells; }),
          path.string() + " has an index outside its table of " + std::to_string(cells));
  return {static_cast<std::size_t>(cells), std::make_shared<std::vector<int>>(std::move(numbers))};
}

/// In the order of their names; none if no folder is named.
inline std::vector<std::filesystem::path> index_files(const std::string& folder) {
  std::vector<std::filesystem::path> paths;
  if (folder.empty()) return paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".i32") paths.push_back(entry.path());
  }
  require(!paths.empty(), folder + " has no *.i32 file");
  std::sort(paths.begin(), paths.end());
  return paths;
}

}  // namespace bench
