"""The participant's pages. Nothing here reveals a clip's labels or loads a numerical library."""
