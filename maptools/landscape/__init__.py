"""The three passes that turn a flat layout into a landscape, and what lets each of them run again."""
