"""The local vision-language model: its prompt, grammar and decoding."""
