"""The herding game's teams and newcomers."""
