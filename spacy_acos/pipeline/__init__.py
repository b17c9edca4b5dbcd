"""The spaCy component and what `spacy train` needs around it."""
