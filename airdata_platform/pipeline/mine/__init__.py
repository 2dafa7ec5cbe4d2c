"""The user's own models and frames, which are kept in the schema `mine`."""
