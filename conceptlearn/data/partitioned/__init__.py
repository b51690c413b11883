"""Tables that are read a partition at a time, so that they need not fit in memory."""
