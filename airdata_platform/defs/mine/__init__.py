"""The user's own models and assets in Dagster."""
