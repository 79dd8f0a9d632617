"""The two places for stored files, a folder and a bucket. Callers use `labs.files`."""
