"""From a table of reviews to a file of results, on one machine or many."""
