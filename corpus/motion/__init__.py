"""Motion as arrays: file formats, the canonical body, segmentation and synthesis."""
