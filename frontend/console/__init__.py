"""The experimenter's console. Each module lists its own `urls`."""
