"""One-time links and memberships."""

import secrets
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from labs.codes import digest_of
from labs.errors import InputError
from labs.models import Lab, Link, Membership, Role, User

# The more a link can do, and the sooner it is expected to be used, the shorter it lives.
MAILED_LIFE = timedelta(hours=1)
HANDED_LIFE = timedelta(days=1)
OWNER_LIFE = timedelta(days=2)
MEMBER_LIFE = timedelta(days=7)
MAX_INVITATIONS = 200  # pending, in one lab
SPENT = "This link has been used or has expired. Ask for a new one."
TAKEN = (
    "This address has an account already. If you did not make it, or have lost its password, "
    "reset the password: that shuts everyone else out of it."
)


def _new_link(life: timedelta, **fields: object) -> str:
    Link.objects.filter(expires_at__lte=timezone.now()).delete()
    secret = secrets.token_urlsafe(24)
    Link.objects.create(digest=digest_of(secret), expires_at=timezone.now() + life, **fields)
    return secret


def sign_in_link(user: User, life: timedelta = HANDED_LIFE) -> str:
    """The secret of a link that signs `user` in once. If they have a password, it is reset."""
    return _new_link(life, user=user)


def sign_up_link(email: str) -> str:
    """The secret of a link that makes an account for whoever reads that address's mail."""
    return _new_link(MAILED_LIFE, email=email)


def invite(lab: Lab, role: Role, by: User | None = None, note: str = "") -> str:
    """The secret of a link by which one person joins `lab`. It is tied to no address."""
    if invitations(lab).count() >= MAX_INVITATIONS:
        raise InputError(f"A lab has {MAX_INVITATIONS} pending invitations at most. Revoke some.")
    life = OWNER_LIFE if role == Role.OWNER else MEMBER_LIFE
    return _new_link(life, lab=lab, role=role, made_by=by, note=note)


def invitations(lab: Lab) -> QuerySet[Link]:
    return Link.objects.filter(lab=lab, expires_at__gt=timezone.now()).order_by("-pk")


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


def create(user: User) -> None:
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise InputError(TAKEN) from None


@transaction.atomic
def finish_sign_up(link: Link, user: User) -> None:
    spend(link)
    user.email = link.email
    create(user)


@transaction.atomic
def save_password(user: User) -> None:
    """A new password ends every session that knew the old one, and every link to the account."""
    user.save(update_fields=["password"])
    Link.objects.filter(user=user).delete()


@transaction.atomic
def reset(link: Link, user: User) -> None:
    """Save the password that `user` has been given, and take back all that others may hold."""
    spend(link)
    save_password(user)
    user.tokens.all().delete()
    Link.objects.filter(made_by=user).delete()
    User.objects.filter(pk=user.pk).update(confirmed=True)


@transaction.atomic
def join(link: Link, user: User) -> None:
    """Accept an invitation, saving `user` if they are new. A member keeps a higher role."""
    assert link.lab is not None and link.role is not None
    spend(link)
    if user.pk is None:
        # They may type any address. Other labs trust the administrator's word, not an owner's.
        user.confirmed = link.made_by is None
        create(user)
    Membership.objects.get_or_create(lab=link.lab, user=user, defaults={"role": link.role})
    user.memberships.filter(lab=link.lab, role__lt=link.role).update(role=link.role)


@transaction.atomic
def change_role(membership: Membership, role: Role | None) -> None:
    """Give a member another role or, with `None`, remove them from the lab."""
    owners = membership.lab.memberships.select_for_update().filter(role=Role.OWNER)
    if role != Role.OWNER and list(owners) == [membership]:
        raise InputError("A lab needs an owner. Make someone else an owner first.")
    if role != Role.OWNER:  # or they could let themselves back in
        Link.objects.filter(lab=membership.lab, made_by=membership.user).delete()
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


def _lab_name(typed: str) -> str:
    if not 0 < len(name := " ".join(typed.split())) <= 100:
        raise InputError("a lab's name has 1 to 100 characters")
    return name


def rename_lab(lab: Lab, name: str) -> None:
    lab.name = _lab_name(name)
    if Lab.objects.filter(name__iexact=lab.name).exclude(pk=lab.pk).exists():
        raise InputError(f"there is a lab named {lab} already")
    lab.save(update_fields=["name"])


def found_lab(name: str) -> str:
    """Make a lab, and give the secret of its owner's invitation."""
    name = _lab_name(name)
    lab, _ = Lab.objects.get_or_create(name__iexact=name, defaults={"name": name})
    if lab.memberships.exists():
        raise InputError(f"there is a lab named {lab} already")
    return invite(lab, Role.OWNER)


def user_with(email: str) -> User:
    user = User.objects.filter(email=email.strip().lower()).first()
    if user is None:
        raise InputError(f"nobody has the address {email}")
    return user
