"""Made-up raters, who take a study as a browser does.

They cannot see, so they look up each clip's label and features in the database. Their answers
exercise the chain and say nothing about people.
"""
