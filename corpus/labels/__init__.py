"""Who, which emotion and which action: from a sheet, from paths, or corrected later."""
