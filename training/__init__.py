"""Training the picker, and scoring it on owners that it wasn't trained on. See docs/design.md."""
