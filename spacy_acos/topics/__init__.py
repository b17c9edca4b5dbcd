"""The user's categories and discovered themes, by embeddings. Nothing here knows of T5 or spaCy."""
