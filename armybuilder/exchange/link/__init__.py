"""A list in a link: all of it stands after the # of an address, so reading it fetches nothing."""
