from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("frontend.api.urls")),
    path("", include("frontend.runner.urls")),
    path("", include("frontend.catalogue.urls")),
    path("", include("frontend.console.urls")),
]
handler500 = "frontend.middleware.server_error"
