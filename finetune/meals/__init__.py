"""Training and scoring the typed-meal tool."""
