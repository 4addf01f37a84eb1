"""Reading files, and exporting tables."""
