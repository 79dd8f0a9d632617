"""A made-up installation of any size, written straight into the database.

One actor's clips are imported and rendered by the product. All other rows share their motions and
videos, so only that actor's recordings have an original, and the forest in a perception report,
which learns from the videos' motions, has far less to do than on real clips.

Import its modules once Django is set up.
"""

CLIPS, STIMULI, RATINGS = 82_000, 6640, 160_000  # ten times Emilya (Fourati 7.5 and 8.2)
