from frontend.console import (
    accounts,
    actors,
    corpora,
    home,
    imports,
    jobs,
    members,
    releases,
    results,
    studies,
    uploading,
)

urlpatterns = [
    *accounts.urls,
    *actors.urls,
    *corpora.urls,
    *home.urls,
    *imports.urls,
    *jobs.urls,
    *members.urls,
    *releases.urls,
    *results.urls,
    *studies.urls,
    *uploading.urls,
]
