"""Retargeting to the mannequin, the camera, drawing and encoding."""
