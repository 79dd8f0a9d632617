"""Reports, and the perception analyses behind them."""

from frontend.console.reports import imported, showing

urls = [*imported.urls, *showing.urls]
