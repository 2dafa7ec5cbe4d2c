"""Sensor.Community. A day's files pass through the modules in this order.

plan     `load` for a command, `inbox` and `automations` otherwise. `selection` holds the filters.
fetch    `from_archive`, with `archive` for HTTP and `memory` for what is kept between loads. Or `from_disk`, once
         `survey` has sorted a folder's files by day, with `folders`, `placing` and `pieces`.
keep     `bundles` zips the files into raw.
parse    `batches` reads them out again, and `file_batch` parses them, with `plain_lines` and `odd_lines`.
average  `cleaning` decides what counts, `hourly` takes the means, and `stage` writes the `tables`.
"""
