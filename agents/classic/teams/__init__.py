"""More classic teammates, a module per suite. `parts` holds what they have in common."""
