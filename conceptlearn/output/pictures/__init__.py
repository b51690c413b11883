"""Pictures, drawn with matplotlib alone. Large things are summarised."""
