"""What every system stands on: tables, modifiers, events, drafts and knowledge."""
