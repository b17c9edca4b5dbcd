"""Loading, running and training T5. Nothing here knows of spaCy."""
