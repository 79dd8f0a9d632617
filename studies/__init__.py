"""Stimuli, study designs, participants, trials and ratings."""
