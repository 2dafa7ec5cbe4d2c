"""Official monitors' hourly particles, from files or from a network. A partition is one monitor.

finding files         load.py, from_disk.py, from_network.py (with wanted.py, eea_service.py and uk_air_service.py)
whose a file is       planner.py, with plan.py, candidates.py, facts.py and eea_stations.py
what raw remembers    held.py
from a file to hours  formats.py, readings.py, eea_file.py, csv_file.py (with headings.py and stamps.py)
units and times       amounts.py, clock.py, zones.py
from those to rows    stage.py
what users are told   findings.py, site_checks.py
"""
