"""From a YAML file to a `Config`, with a located message for each mistake."""
