"""Training and evaluation of the photo model."""
