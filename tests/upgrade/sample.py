"""A small installation, all made up, with something of everything that a lab can have."""

from dataclasses import asdict

from django.test import Client

from analysis import runs, vectors
from analysis.classifying import analysing, labelling
from analysis.continuous import phases, searching
from analysis.sharing import granting, terms
from corpus import cutting
from corpus.importing.staging import corpus_named
from corpus.models import Consent
from corpus.motion.synthetic import continuous, write_corpus
from corpus.studio import cues, material, music, sheets, videos
from labs import accounts, files, tokens
from labs.models import Lab, Role, User
from studies import designing, taking
from studies.models import Pool, new_secret
from studies.running.payment import pay_out
from studies.stimuli import keeping
from tests import factories
from tests.corpus import nameless
from tests.corpus.studio import kit
from tests.studies.stimuli import making

OWNER, PASSWORD = "owner@example.org", "a made-up password"
RATE = 10  # frames a second: motion is most of the archive's size


def fill(folder):
    lab = Lab.objects.create(name="Sample lab")
    owner, *_ = (factories.member(lab, role, role.label.lower()) for role in reversed(Role))
    owner.set_password(PASSWORD)
    owner.save()
    accounts.invite(lab, Role.ANALYST)
    tokens.create_token(owner, "Notebook")
    corpus = _corpus(lab, folder)
    study = _study(corpus)
    _analyses(corpus, study)
    _sharing(study, owner)
    _studio(corpus, folder)
    making.uploaded(owner, corpus_named(lab, "Films"), {"grey.mp4": 100}, labels={"emotion": "joy"})
    browser = Client(SERVER_NAME="localhost")
    browser.force_login(owner)
    browser.get(f"/studies/{study.pk}/trials.csv")  # an export, for the audit log
    browser.get(f"/releases/{study.releases.get().pk}/files/labels.csv")


def _corpus(lab, folder):
    takes = folder / "takes"
    write_corpus(takes, actors=3, rate=RATE, emotions=("anger", "sadness"), actions=("knock",))
    raw = continuous(["knock"], "anger", actor=1, rate=RATE).bvh
    (takes / "raw.bvh").write_text(raw)
    corpus = factories.imported(lab, takes).corpus
    cutting.energy_curve(corpus.recordings.first())
    nameless.import_nameless(lab, folder / "nameless")  # it waits for its joints to be named
    lab.styles.create(name="Small", settings=asdict(factories.SMALL))
    return corpus


def _study(corpus):
    selection = factories.Selection(most=4)
    study = factories.launched(corpus, selection=selection, catch_clips=1, instructed_checks=1)
    pool = study.pools.get()
    factories.fill(pool, emotion_other_text="calm, “as ever” 😀")
    pay_out(pool, "approvals")
    pool.tallies.get_or_create(event="declined", defaults={"count": 2})
    invited = designing.add_pool(Pool(study=study, name="Invited", recruiter="invitations"))
    invited.invitations.create(code=new_secret())
    waiting = taking.enrol(designing.add_pool(Pool(study=study, name="Second")), new_secret())
    taking.remaining(waiting)
    keeping.poster(study.stimuli.first())
    making.planned(corpus, [making.clips(corpus)[:2]])
    return study


def _analyses(corpus, study):
    runs.TREES = 5
    runs.update_results(study, False)
    analysing.start(corpus, "model", method="forest", trees=3, name="Saved forest")
    searching.start(corpus)
    master = phases.start_aligning(corpus.actions.get(name="knock"))
    factories.run_jobs()
    master.refresh_from_db()
    phases.mark(master, [("0", "raise"), ("40", "knock")])
    labelling.start(corpus.classifiers.get(), corpus)
    study.approved_texts.create(key="0" * 64)
    corpus.actors.update(consent=Consent.MOTION)
    factories.released(study)


def _sharing(study, owner):
    shared = terms.set_terms(study, access="approval")
    guest = User.objects.create(email="guest@example.org")
    granting.apply(study.pk, guest, "Guest", "Elsewhere", "To compare.", shared.agreement_sha256)
    granting.decide(study.access_requests.get(), owner, True)


def _studio(corpus, folder):
    material.add_starter_set(corpus)
    recording = corpus.recordings.get(source_name="raw.bvh")
    actor, emotion = corpus.actors.exclude(name="").first(), corpus.emotions.first()
    tone = kit.tone(files.path("uploads/tone/tune.wav"), 1)
    pieces = music.add_music(corpus, emotion, [tone])
    files.remove("uploads/tone")
    sheets.draw_music_sheets(corpus, [actor], pieces, sheets.MusicPlan(seed=1))
    log = kit.drawn(corpus, [actor], scenarios=1)[0].logs.create()
    cues.record(log, [kit.cue("clap", 0), kit.cue("start", 0.2), kit.cue("stop", 1.4)])
    cues.attach(recording, log.cues.first(), 0)
    videos.attach_videos(recording, [("side.mp4", making.film(folder / "side.mp4"))], 0)
    vectors.start_computing(corpus, vectors.FEATURES.name)
    factories.run_jobs()
