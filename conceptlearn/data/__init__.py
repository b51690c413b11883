"""Attributes, coded tables, and the way to them from files, frames and terms."""
