"""The agent SDK, the built-in teammates, and the ad hoc agents with their parts."""
