"""The steps by which pixels become cells. `matching.read_paint` runs them in order."""
