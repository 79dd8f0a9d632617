"""Recording sessions: their material, run sheets, cue logs and reference videos."""
