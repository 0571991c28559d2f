"""The filter of `adhoc`, which keeps the prey, the plan, the language and the teammates apart."""
