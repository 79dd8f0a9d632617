from django.core.handlers.wsgi import WSGIHandler

from kinesphere import startup

startup.load()
application = WSGIHandler()
