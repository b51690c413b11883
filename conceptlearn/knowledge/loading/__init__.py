"""Filling a knowledge base: from programs, tables, saved models and other knowledge bases."""
