"""Inductive logic programming: learning a program from examples and background facts."""
