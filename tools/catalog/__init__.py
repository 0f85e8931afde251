"""Food records and the search over them."""
