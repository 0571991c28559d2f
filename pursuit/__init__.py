"""Ad hoc teamwork in the pursuit game."""
