"""The HTTP routes, apart from the desk's."""
