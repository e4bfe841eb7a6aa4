"""Telling a word's senses apart: cosines between its hypernyms, and clusters of them."""
