"""The report: its counts, findings and page."""
