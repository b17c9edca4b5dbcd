"""The recipe of the fast model's decoder, for `spacy project run fast`."""
