"""Where things stand: the plane and the map, sight lines and paths."""
