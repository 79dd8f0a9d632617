"""The REST API."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "frontend.api.authentication.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "frontend.api.conventions.StorableJSON",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "frontend.api.conventions.NewestFirst",
    "DEFAULT_FILTER_BACKENDS": ["frontend.api.filtering.Filtering"],
    "DEFAULT_THROTTLE_CLASSES": ["frontend.api.throttling.Allowance"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "frontend.api.conventions.OneFormat",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "frontend.api.errors.explain",
    "DEFAULT_SCHEMA_CLASS": "frontend.api.schema.Schema",
}
# Requests in a burst, and each second after it.
API_ALLOWANCES = {"account": (50_000, 100), "anonymous": (20_000, 50)}

SPECTACULAR_SETTINGS = {
    "TITLE": "Kinesphere",
    "VERSION": "1",
    "DESCRIPTION": "Send a token from /account/tokens/ as `Authorization: Bearer TOKEN`. Lists are "
    "newest first: follow `next`. Long work answers 202, with a job to ask until it has ended.",
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": [],  # choices stay beside their fields, and so need no names
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
}
