"""The classic game's teammates and planners."""
