"""The database, the job queue and the stored files."""

from kinesphere import kinds, startup
from kinesphere.settings.environment import HOME, env

if env.str("DATABASE_URL", ""):
    _database = env.db_url("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / startup.SQLITE_FILE}
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # secure_delete: what a participant has withdrawn must not linger in free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    }
else:
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        # Each end notices within a minute that the other's machine is gone, which frees its jobs.
        "keepalives_idle": 20,
        "keepalives_interval": 5,
        "options": "-c tcp_keepalives_idle=20 -c tcp_keepalives_interval=5",
        **_database.get("OPTIONS", {}),
    }
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", "")
CELERY = {
    "broker_url": REDIS_URL,
    "broker_connection_retry_on_startup": True,
    "broker_connection_max_retries": None,
    "broker_transport_options": {
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
        "max_retries": 0,
    },
    "task_ignore_result": True,
    "worker_prefetch_multiplier": 1,
    "worker_enable_remote_control": False,
    "worker_cancel_long_running_tasks_on_connection_loss": False,
}
WORKER_NICENESS = env.int("KINESPHERE_WORKER_NICENESS", 10)
JOB_HANDLERS = kinds.HANDLERS
JOB_FOLLOWERS = kinds.FOLLOWERS
JOB_RENDER_KINDS = kinds.RENDER_KINDS
JOB_SHARES = kinds.SHARES
JOB_LAST_RESORTS = kinds.LAST_RESORTS

MEDIA_ROOT = HOME / "files"
