"""The catalogue of releases, and access to them."""
