"""What a recording session leaves beside the motion: run sheets, cue logs and videos."""
