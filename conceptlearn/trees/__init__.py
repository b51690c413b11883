"""One grower for every kind of tree."""
