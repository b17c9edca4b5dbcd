"""The `spacy-acos` command."""
