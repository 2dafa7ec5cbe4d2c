"""An operator's bookings, hosts and listings, which arrive as numbered deliveries.

what is new          fetch.py, with folders.py for files and upstream.py for someone else's tables
what raw remembers   deliveries.py, meanings.py, waiting.py, withdrawal.py
from a file to rows  files.py, layouts.py, rows.py (with currencies.py, stays.py, statuses.py), stage.py
questions to ask     admit.py
"""
