from django.urls import path

from frontend.catalogue import applying, pages, sharing

urlpatterns = [
    path("releases/", pages.release_list, name="releases"),
    path("releases/<int:pk>/", pages.release_page, name="release"),
    path("releases/<int:pk>/access/", applying.release_access, name="release-access"),
    path("releases/<int:pk>/files/<path:name>", pages.release_file, name="release-view"),
    path("studies/<int:pk>/sharing/", sharing.study_terms, name="study-sharing"),
    path("studies/<int:pk>/sharing/requests/", sharing.study_requests, name="study-requests"),
    path("studies/<int:pk>/sharing/grants/", sharing.study_grants, name="study-grants"),
    path("studies/<int:pk>/sharing/signatures/", sharing.study_signatures, name="study-signatures"),
    path("studies/<int:pk>/sharing/downloads/", sharing.study_downloads, name="study-downloads"),
    path(
        "studies/<int:pk>/sharing/downloads.csv",
        sharing.study_downloads_csv,
        name="study-downloads-csv",
    ),
    path("access-requests/<int:pk>/decision/", sharing.decide, name="decide-request"),
    path("grants/<int:pk>/", sharing.change_grant, name="change-grant"),
    path("signatures/<int:pk>/", sharing.signature, name="signature"),
]
