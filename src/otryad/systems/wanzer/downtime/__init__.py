"""The pilots' own moves: who they are, what binds them, and all that they do between battles."""
