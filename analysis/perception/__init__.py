"""What raters perceived."""
