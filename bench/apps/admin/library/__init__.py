"""A small lending library, managed through Django's stock admin."""
