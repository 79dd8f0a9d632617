# Workers on a further machine: docker compose --env-file .env -f deploy/workers.yml up -d --build
name: kinesphere-workers

x-elsewhere: &elsewhere
  SERVICES_HOST: ${SERVICES_HOST:?the main machine's private address}
  KINESPHERE_S3_URL: ${KINESPHERE_S3_URL:?workers on several machines need a bucket}

services:
  render:
    extends: {file: ../docker-compose.yml, service: render}
    environment: *elsewhere
  analysis:
    extends: {file: ../docker-compose.yml, service: analysis}
    environment: *elsewhere

volumes:
  data:
