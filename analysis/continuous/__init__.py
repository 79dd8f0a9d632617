"""A corpus's raw takes, cut and judged by what its labelled clips teach."""
