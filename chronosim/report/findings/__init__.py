"""What the games show, as data. Nothing here chooses a word: templates/findings.txt has a macro for each class."""
