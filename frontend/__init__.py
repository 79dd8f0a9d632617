"""What users meet: the console, the participant's runner and the REST API."""
