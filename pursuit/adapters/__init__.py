"""Reinforcement learning: PettingZoo and Gymnasium environments, and their policies as agents."""
