"""What people read: posts, statuses and the GM's draft."""
