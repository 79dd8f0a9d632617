from django.urls import path

from frontend.runner import views

urlpatterns = [
    path("s/<slug:code>/", views.enter, name="enter"),
    path("p/<slug:token>/", views.session, name="session"),
    path("p/<slug:token>/state", views.state),
    path("p/<slug:token>/trials/<int:position>", views.answer),
    path("p/<slug:token>/trials/<int:position>/video", views.video),
]
