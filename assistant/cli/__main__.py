"""Runs the command with a given interpreter, as the app does to update the catalog."""

from platewise.assistant.cli.main import main

main()
