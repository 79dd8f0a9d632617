"""One-time links and memberships."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from labs.codes import digest_of
from labs.errors import InputError
from labs.models import Lab, Link, Membership, Role, User

LINK_LIFE = timedelta(days=7)
SPENT = "This link has been used or has expired. Ask for a new one."


def _new_link(**fields: object) -> str:
    secret = secrets.token_urlsafe(24)
    Link.objects.create(digest=digest_of(secret), expires_at=timezone.now() + LINK_LIFE, **fields)
    return secret


def sign_in_link(user: User) -> str:
    """The secret of a link that signs `user` in once."""
    return _new_link(user=user)


def invite(lab: Lab, role: Role) -> str:
    """The secret of a link by which one person joins `lab`."""
    return _new_link(lab=lab, role=role)


def find_link(secret: str) -> Link:
    link = Link.objects.filter(digest=digest_of(secret), expires_at__gt=timezone.now()).first()
    if link is None:
        raise InputError(SPENT)
    return link


def spend(link: Link) -> None:
    # Two requests may have found the link; only the one that deletes it goes on.
    deleted, _ = Link.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise InputError(SPENT)


@transaction.atomic
def join(link: Link, user: User) -> None:
    """Accept an invitation, saving `user` if they are new. A member keeps a higher role."""
    assert link.lab is not None and link.role is not None
    spend(link)
    user.save()
    Membership.objects.get_or_create(lab=link.lab, user=user, defaults={"role": link.role})
    user.memberships.filter(lab=link.lab, role__lt=link.role).update(role=link.role)


@transaction.atomic
def change_role(membership: Membership, role: Role | None) -> None:
    """Give a member another role or, with `None`, remove them from the lab."""
    owners = membership.lab.memberships.select_for_update().filter(role=Role.OWNER)
    if role != Role.OWNER and list(owners) == [membership]:
        raise InputError("A lab needs an owner. Make someone else an owner first.")
    if role is None:
        membership.delete()
    else:
        membership.role = role
        membership.save()


def pick_lab(name: str | None) -> Lab:
    """The lab that a command means: the named one, or the only one, made on first use."""
    labs = Lab.objects.filter(name__iexact=name) if name else Lab.objects.filter(demo=False)
    found = list(labs)
    if len(found) == 1:
        return found[0]
    if not found and not name:
        return Lab.objects.get_or_create(name="My lab")[0]
    names = ", ".join(Lab.objects.order_by("name").values_list("name", flat=True))
    raise InputError(f"say which lab with --lab; there are: {names or 'none yet'}")


def first_owner_link() -> str | None:
    """The secret of an invitation for the first owner, while the installation has none."""
    if Membership.objects.filter(lab__demo=False, role=Role.OWNER).exists():
        return None
    lab = Lab.objects.filter(demo=False).order_by("pk").first() or pick_lab(None)
    Link.objects.filter(lab=lab).delete()
    return invite(lab, Role.OWNER)


def found_lab(name: str) -> str:
    """Make a lab, and give the secret of its owner's invitation."""
    if not 0 < len(name.strip()) <= 100:
        raise InputError("a lab's name has 1 to 100 characters")
    lab, _ = Lab.objects.get_or_create(name__iexact=name.strip(), defaults={"name": name.strip()})
    if lab.memberships.exists():
        raise InputError(f"there is a lab named {lab} already")
    return invite(lab, Role.OWNER)


def user_with(email: str) -> User:
    user = User.objects.filter(email=email.strip().lower()).first()
    if user is None:
        raise InputError(f"nobody has the address {email}")
    return user
