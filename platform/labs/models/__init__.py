from labs.models.jobs import Job
from labs.models.leftovers import Leftover
from labs.models.people import Lab, LabData, Link, Membership, Role, User
from labs.models.records import Attempt, Event
from labs.models.tokens import Token

__all__ = [
    "Attempt",
    "Event",
    "Job",
    "Lab",
    "LabData",
    "Leftover",
    "Link",
    "Membership",
    "Role",
    "Token",
    "User",
]
