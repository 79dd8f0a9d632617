from kinesphere import startup
from kinesphere.handling import handler

startup.load()
application = handler()
