"""Games as append-only histories in a database."""
