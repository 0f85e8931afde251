"""Readers for the files that the catalog imports. Each streams records, and says which rows it can't use."""
