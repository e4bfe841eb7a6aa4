"""Renders results for people to read in a terminal."""
