"""Reading what people bring: threads, rosters, scenarios and homebrew packs."""
