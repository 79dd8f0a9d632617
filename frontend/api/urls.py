from frontend.api import learning, reference, releases, reports

app_name = "api"

urlpatterns = [
    *reference.urls,
    *releases.urls,
    *reports.urls,
    *learning.urls,
]
