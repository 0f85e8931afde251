"""What can be known about food."""
