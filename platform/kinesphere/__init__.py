"""The site: settings, URLs, workers, the command line and the demo."""
