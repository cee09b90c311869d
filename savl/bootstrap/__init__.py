"""What a category knows before its first tag: WordNet's names and a library of stills."""
