"""Turning the names of agents into processes and players."""
