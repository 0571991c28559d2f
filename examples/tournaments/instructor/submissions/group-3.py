"""A submission with a bug: it fails on its first move, so it is withdrawn."""


class Cautious:
    def act(self, seen):
        return self.last_move
