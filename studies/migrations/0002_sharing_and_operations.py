from django.db import migrations, models

import studies.models.studies


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="quota",
            name="lot",
            field=models.FloatField(default=studies.models.studies.draw_lot),
        ),
        migrations.AddIndex(
            model_name="quota",
            index=models.Index(
                condition=models.Q(("taken__lt", models.F("wanted"))),
                fields=["pool", "taken", "lot"],
                name="wanting",
            ),
        ),
    ]
