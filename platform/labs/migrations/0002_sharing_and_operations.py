import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("labs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(db_index=True, max_length=64)),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("who", models.EmailField(max_length=254)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("change", "Changes"),
                            ("export", "Exports"),
                            ("account", "Accounts and members"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.TextField()),
                ("subject", models.CharField(blank=True, max_length=100)),
                ("route", models.CharField(max_length=300)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="JobTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=50)),
                ("outcome", models.CharField(max_length=20)),
                ("bound", models.PositiveSmallIntegerField()),
                ("count", models.PositiveBigIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Leftover",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("files", models.JSONField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="link",
            name="link_signs_in_or_invites",
        ),
        migrations.AddField(
            model_name="link",
            name="email",
            field=models.EmailField(blank=True, default="", max_length=254),
        ),
        migrations.AddField(
            model_name="link",
            name="made_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="link",
            name="note",
            field=models.CharField(blank=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="token",
            name="expires_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="token",
            name="scope",
            field=models.CharField(
                choices=[
                    ("releases", "Download releases"),
                    ("read", "Read everything, without actors' names or worker ids"),
                    ("write", "Read and change everything"),
                ],
                default="releases",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="token",
            name="used_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="confirmed",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="job",
            name="ended_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("lab__isnull", True), ("user__isnull", False)),
                    models.Q(
                        ("lab__isnull", False), ("role__isnull", False), ("user__isnull", True)
                    ),
                    models.Q(
                        ("lab__isnull", True),
                        ("user__isnull", True),
                        models.Q(("email", ""), _negated=True),
                    ),
                    _connector="OR",
                ),
                name="link_has_one_purpose",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="lab",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="events", to="labs.lab"
            ),
        ),
        migrations.AddConstraint(
            model_name="jobtally",
            constraint=models.UniqueConstraint(
                fields=("kind", "outcome", "bound"), name="one_job_tally"
            ),
        ),
        migrations.AddField(
            model_name="leftover",
            name="lab",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="labs.lab"
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["lab", "at"], name="labs_event_lab_id_914f02_idx"),
        ),
    ]
