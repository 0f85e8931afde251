"""The screen that reads each message before the chat model does, and may answer in its place."""
