"""The ruler: every contract that a map must keep, and what to paint when it does not."""
