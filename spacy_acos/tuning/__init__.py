"""From labelled reviews to a calibrated pipeline, for `spacy-acos train`."""
