"""Reports: each analysis's result as data, and the drawing of its figures."""
