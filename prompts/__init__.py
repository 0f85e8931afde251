"""The chat template, the system prompt and the dialogue generator's wording."""
