"""Training and evaluation of the safety screen."""
