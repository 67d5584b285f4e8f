"""The GM's desk in a browser, and the JSON API. A route parses, calls one use case and shows its result."""
