"""Text, pictures, the report and the exports, made from what any model offers."""
