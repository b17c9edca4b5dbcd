"""What the recipes of the fast and the small model share."""
