"""Facts about types, operations, instructions and architectures, each stated once."""
