// Elements that are aligned to less than their size.
#pragma once

struct BytePair {
  char first, second;
};

struct Point {
  float x, y;
};

struct Samples {
  short values[8];
};
