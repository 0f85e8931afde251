"""Dialogues, LoRA training and evaluation of the chat model."""
