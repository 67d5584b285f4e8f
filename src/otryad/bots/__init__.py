"""The dice bot: one set of commands and one courier, with a thin door for Telegram and another for Discord."""
