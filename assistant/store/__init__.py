"""What the user stores: conversations and their photos."""
