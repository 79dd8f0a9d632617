"""What all apps stand on: users, labs, roles, tokens, files and jobs."""
