HANDLERS: dict[str, str] = {}
FOLLOWERS: dict[str, tuple[str, str]] = {}
