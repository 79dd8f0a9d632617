from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from frontend.api import learning, releases, reports

app_name = "api"

urlpatterns = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    *releases.urls,
    *reports.urls,
    *learning.urls,
]
