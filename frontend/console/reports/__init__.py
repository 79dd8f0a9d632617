"""Reports, and the perception analyses behind them."""

from frontend.console.reports import showing

urls = [*showing.urls]
