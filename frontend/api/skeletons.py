"""Saying which joint is which, once for each skeleton that an import did not recognise."""

from django.db.models import Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Skeleton
from corpus.skeletons import give_answer
from frontend.api.fields import Given, texts
from frontend.api.filtering import Filters, Holds, Number
from frontend.api.resources import NAMING, Resource, blaming, route


class SkeletonSerializer(serializers.ModelSerializer[Skeleton]):
    names = texts(source="question.names", help_text="The file's joints.")
    guess = serializers.DictField(source="question.guess", help_text="An answer to start from.")
    answer = serializers.DictField(child=serializers.CharField(), allow_null=True)

    class Meta:
        model = Skeleton
        fields = ("id", "lab", "names", "guess", "answer")


class JointsSerializer(Given):
    answer = serializers.DictField(
        child=serializers.CharField(max_length=1000, trim_whitespace=False),
        help_text="For each of our joints, such as `left_knee`, its name in the file.",
    )
    mirrored = serializers.BooleanField(default=False, help_text="The files are mirror images.")


class SkeletonFilters(Filters):
    lab = Number()
    answered = Holds(Q(answer__isnull=False))


class Skeletons(Resource):
    """Rigs whose joints could not be told by their names."""

    model = Skeleton
    serializer_class = SkeletonSerializer
    filterset_class = SkeletonFilters

    @extend_schema(request=JointsSerializer)
    def update(self, request: Request, pk: int) -> Response:
        """Say which joint is which. The files that waited for it are then read."""
        skeleton, given = self.get_object(), self.given(JointsSerializer)
        from corpus.motion.mapping import ASKED_JOINTS, REQUIRED_JOINTS

        joints, names = given["answer"].keys(), skeleton.question["names"]
        for wrong, why in (
            (joints - set(ASKED_JOINTS), f"is none of {', '.join(ASKED_JOINTS)}"),
            (set(REQUIRED_JOINTS) - joints, "is required"),
            (set(given["answer"].values()) - set(names), "is not in the file"),
        ):
            if wrong:
                raise ValidationError({"answer": f"The joint '{min(wrong)[:100]}' {why}."})
        with blaming("answer"):
            give_answer(skeleton, **given)
        return self.shown(pk)


# Some programs put the actor's name before each joint's.
urls = [
    route("skeletons/", Skeletons, "skeletons", NAMING, get="list"),
    route("skeletons/<int:pk>/", Skeletons, "skeleton", NAMING, get="retrieve", put="update"),
]
