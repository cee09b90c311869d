"""One module for each command. They parse and print, and import the rest only when run."""
