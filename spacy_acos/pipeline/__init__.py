"""The spaCy component: its factory, settings and scorer."""
