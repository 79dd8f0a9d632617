from django.urls import path

from frontend.catalogue import pages

urlpatterns = [
    path("releases/", pages.release_list, name="releases"),
    path("releases/<int:pk>/", pages.release_page, name="release"),
]
