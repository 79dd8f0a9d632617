from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("labs", "0001_initial"),
    ]

    operations = [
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
    ]
