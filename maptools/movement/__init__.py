"""Who can go where: tiles from heights, domains, routes, territory and chokes."""
