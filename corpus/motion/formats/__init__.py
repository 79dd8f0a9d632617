"""One module a file format. Each has `read`, which turns bytes into a `Capture`."""
