"""A corpus, its actors and its vocabulary."""

from django.db import models
from django.db.models.functions import Lower

from labs.models import Lab, LabData


class Corpus(LabData):
    lab = models.ForeignKey(Lab, models.CASCADE, related_name="corpora")
    name = models.CharField(max_length=100)
    # Set by the first recording. Made-up and real recordings never share a corpus.
    synthetic = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("lab", Lower("name"), name="corpus_name_is_unique")]

    def __str__(self) -> str:
        return self.name


class CorpusData(LabData):
    LAB = "corpus__lab"

    class Meta:
        abstract = True


class Consent(models.IntegerChoices):
    """What an actor has agreed to. From `LAB` on, each level includes those before it."""

    WITHDRAWN = 0, "Withdrawn"
    UNRECORDED = 1, "Not recorded yet"
    LAB = 2, "Use inside the lab"
    RATING = 3, "Show their clips to raters"
    RELEASE = 4, "Release their clips, ratings and features"
    MOTION = 5, "Release the retargeted motion too"


class Actor(CorpusData):
    """`name` never leaves the lab; `code` stands for it everywhere else.

    The actor with an empty name stands for whoever is in the recordings that name nobody.
    """

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="actors")
    name = models.CharField(max_length=100, blank=True)
    code = models.CharField(max_length=10)
    consent = models.PositiveSmallIntegerField(choices=Consent, default=Consent.UNRECORDED)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint("corpus", Lower("name"), name="actor_name_is_unique"),
            models.UniqueConstraint(fields=["corpus", "code"], name="actor_code_is_unique"),
        ]

    def __str__(self) -> str:
        return self.code


class Term(CorpusData):
    """A word of the corpus's vocabulary, in lower case."""

    name = models.CharField(max_length=100)

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["corpus", "name"], name="%(class)s_name_is_unique")
        ]

    def __str__(self) -> str:
        return self.name


class Emotion(Term):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="emotions")
    definition = models.TextField(max_length=2000, blank=True)


class Action(Term):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="actions")
    prop = models.CharField(max_length=20, blank=True)  # shown with it, in styles that have props
    either_hand = models.BooleanField(default=False)  # its mirror image is the same action


class Scenario(Term):
    """A story that helps an actor into an emotion (Fourati 7.1)."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="scenarios")
    emotion = models.ForeignKey(Emotion, models.SET_NULL, null=True, related_name="scenarios")
    text = models.TextField(max_length=2000, blank=True)
