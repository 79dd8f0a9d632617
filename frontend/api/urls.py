from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from frontend.api import learning, reports
from frontend.api.releases import Releases

app_name = "api"

router = SimpleRouter()
router.register("releases", Releases, "release")
# A file's address ends in its name, as tools that go by the suffix expect.
file = Releases.as_view({"get": "file"}, detail=True)

urlpatterns = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("releases/<int:pk>/files/<str:name>", file, name="release-file"),
    *router.urls,
    *reports.urls,
    *learning.urls,
]
