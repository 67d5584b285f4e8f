"""Pictures of the field, drawn from what one reader knows."""
