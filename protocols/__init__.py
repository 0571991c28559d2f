"""What is said: geometry, observations, team languages and wire messages."""
