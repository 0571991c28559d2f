"""More herding teams, a module per suite. `parts` holds what they have in common."""
