"""Reading what people bring: threads, rosters and scenarios."""
