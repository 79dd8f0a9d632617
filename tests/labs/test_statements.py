import pytest
from django.db import IntegrityError, transaction
from django.db.models import BigIntegerField, CharField

from labs import statements
from labs.models import Lab, Membership, Role
from labs.statements import Slot, Statement

NAME, PK = Slot("name", CharField), Slot("pk", BigIntegerField)


def test_values_stay_values_through_each_new_plan(db, monkeypatch):
    monkeypatch.setattr(statements, "PLAN_SECONDS", 0)
    named = Statement(lambda: Lab.objects.filter(name=NAME).values("pk"))
    for name in ("O'Neil; --", "100% $1 %s"):
        lab = Lab.objects.create(name=name)
        assert named.rows(name=name) == [(lab.pk,)]


def test_objects_come_with_their_related_ones(cast, django_assert_num_queries):
    members = Statement(
        lambda: Membership.objects.filter(user=PK, role=Role.OWNER).select_related("lab", "user")
    )
    (member,) = members.objects(pk=cast.owner.pk)
    with django_assert_num_queries(0):
        assert (member.lab.name, member.lab.demo, member.user) == (cast.lab.name, False, cast.owner)


def test_updates_are_stored_together_or_not_at_all(transactional_db):
    one, two = (Lab.objects.create(name=name) for name in ("One", "Two"))
    first = Statement(lambda: Lab.objects.filter(pk=one.pk), name=NAME)
    second = Statement(lambda: Lab.objects.filter(pk=PK), name=NAME)
    with pytest.raises(IntegrityError):
        statements.update(first, second, pk=two.pk, name="Same")
    assert sorted(Lab.objects.values_list("name", flat=True)) == ["One", "Two"]
    assert statements.update(first, second, pk=0, name="New") == 0
    assert Lab.objects.get(pk=one.pk).name == "New"


def test_a_statement_outlives_the_transaction_that_prepared_it(transactional_db):
    named = Statement(lambda: Lab.objects.filter(name=NAME).values("name"))
    with transaction.atomic():
        assert named.rows(name="One") == []
        transaction.set_rollback(True)
    Lab.objects.create(name="One")
    assert named.rows(name="One") == [("One",)]
