"""The rulebooks. None imports another."""
