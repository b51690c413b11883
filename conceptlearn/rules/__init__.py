"""Decision lists, learned by sequential covering and local search on description length (MDL)."""
