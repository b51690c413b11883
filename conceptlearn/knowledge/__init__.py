"""A loaded program, with its examples and its current model."""
