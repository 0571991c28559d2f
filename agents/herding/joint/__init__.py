"""The filter of `bayes`, which weighs every candidate together with the prey's cell."""
