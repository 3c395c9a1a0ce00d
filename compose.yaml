# Berth with PostgreSQL. Put the settings in .env; see docs/deploying.md.
services:
  berth:
    build: .
    env_file: .env
    environment:
      BERTH_DATABASE_URL: postgres://berth:${POSTGRES_PASSWORD:?set it in .env}@database/berth
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped
    # Time for running changes to finish.
    stop_grace_period: 2m

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: berth
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=berth]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  database:
