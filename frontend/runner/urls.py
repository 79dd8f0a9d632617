from django.urls import path

from frontend.runner import entry, session

urlpatterns = [
    path("s/<slug:code>/", entry.enter, name="enter"),
    path("p/<slug:token>/", session.page, name="session"),
    path("p/<slug:token>/state", session.state),
    path("p/<slug:token>/about", session.about),
    path("p/<slug:token>/trials/<int:position>", session.answer),
    path("p/<slug:token>/trials/<int:position>/video", session.video),
    path("p/<slug:token>/withdraw/", session.withdraw, name="withdraw"),
]
