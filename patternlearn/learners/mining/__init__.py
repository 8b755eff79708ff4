"""Finding general patterns: the grids of many spans are laid over each other, and what the right ones share is kept."""
