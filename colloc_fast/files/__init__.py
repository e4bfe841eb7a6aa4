"""Inputs and outputs: paths, archives, compression, encodings, and files that appear whole."""
