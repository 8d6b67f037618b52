"""The map itself: its paints, its model, and its JSON form."""
