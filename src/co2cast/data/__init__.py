"""From files as people have them to one clean table."""
