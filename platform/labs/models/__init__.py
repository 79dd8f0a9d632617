from labs.models.jobs import Job
from labs.models.people import Lab, LabData, Link, Membership, Role, User
from labs.models.tokens import Token

__all__ = ["Job", "Lab", "LabData", "Link", "Membership", "Role", "Token", "User"]
