#!/bin/sh
# Prints a source file with all the given test files, whose paths are absolute. Their headers come
# first, and then each file gets a namespace of its own, since they use the same names.
grep -hE '^#(include|define _|undef CUSMITH_NO_CUB)' "$@"
number=0
for file; do
  number=$((number + 1))
  printf '#define testing testing::file_%d\n#include "%s"\n#undef testing\n' "$number" "$file"
done
