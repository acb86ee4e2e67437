"""Every route of the desk. Each is for instructors only."""

from vr_bridge.serve.desk import analysis, attempts, dancers, examples, lessons, transfers

ROUTES = [route for part in (analysis, attempts, dancers, examples, transfers, lessons) for route in part.ROUTES]
