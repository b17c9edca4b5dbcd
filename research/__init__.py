"""The papers' experiments and the bundled model's recipe, run from project.yml."""
