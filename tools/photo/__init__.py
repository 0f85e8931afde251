"""From a photo to a meal."""
